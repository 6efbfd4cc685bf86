// Which calls, annotations and fields are pause signals.
import { jsonNameOf } from "../../../lang/go/index.js";
import {
  memberIn,
  ObjectValue,
  spellingOf,
  ZERO,
  type ExternalCall,
  type Value,
} from "../../../lang/go/interpret/index.js";
import {
  CORE_GROUP,
  isBuiltInGroup,
  isNamedLikePause,
  signalOfAnnotation,
  type MetadataPart,
  type PauseSignal,
} from "../../../model/index.js";
import { CLUSTER_API, isCoreCluster, kindOf } from "../../controllers/go/index.js";
import { isListedMethod, type Listed } from "./listed.js";

interface PauseTest {
  readonly signals: readonly PauseSignal[];
  /** Where it looks for a private switch, if that is known. */
  readonly part?: MetadataPart;
  readonly setsCondition?: boolean;
}

/** The libraries' tests of pause. `cluster` is the position of a Cluster, whose flag is read too unless it is nil. */
const PAUSE_TESTS: readonly (PauseTest & { readonly id: RegExp; readonly cluster?: number })[] = [
  { id: /^sigs\.k8s\.io\/cluster-api\/util(\/annotations)?\.IsPaused$/, signals: ["annotation"], cluster: 0 },
  { id: /^sigs\.k8s\.io\/cluster-api\/util(\/annotations)?\.HasPaused(Annotation)?$/, signals: ["annotation"] },
  {
    id: /^sigs\.k8s\.io\/cluster-api\/util\/(.+\/)?paused\.EnsurePausedCondition$/,
    signals: ["annotation"],
    cluster: 2,
    setsCondition: true,
  },
];

const CROSSPLANE_TEST = /\/crossplane-runtime\/(v\d+\/)?pkg\/meta\.IsPaused$/;
const CROSSPLANE_ANNOTATION = "crossplane.io/paused";

/** What a call tests, if its first result is true just when the object is paused. */
export function pauseTestOf(call: ExternalCall, listed: Listed): PauseTest | undefined {
  const { id = "", name, args } = call;
  const known = name.includes("Paused") ? PAUSE_TESTS.find((test) => test.id.test(id)) : undefined;
  if (known) {
    const hasCluster = known.cluster !== undefined && !args[known.cluster]?.every(({ atom }) => atom === ZERO);
    return hasCluster ? { ...known, signals: [...known.signals, "cluster"] } : known;
  }
  if (name === "IsPaused" && CROSSPLANE_TEST.test(id)) {
    const counts = signalOfAnnotation(CROSSPLANE_ANNOTATION, listed) !== undefined || listed.helpers.includes(id);
    return { signals: counts ? ["private"] : [], part: "annotations" };
  }
  // Such as metav1.HasAnnotation(meta, key).
  const signal = /^(Has|Contains)/.test(name) && args.map((arg) => signalOfKey(arg, listed)).find(Boolean);
  return signal ? { signals: [signal], part: partNamedBy(name) } : undefined;
}

export function callsListedHelper({ id = "", receiver, name }: ExternalCall, listed: Listed): boolean {
  return receiver ? isListedMethod(receiver, name, listed) : listed.helpers.includes(id);
}

/** For a field such as `Labels`, or a function such as `GetAnnotations` or `HasAnnotation`. */
export function partNamedBy(name: string): MetadataPart | undefined {
  if (/Annotations?$/.test(name)) return "annotations";
  return /Labels?$/.test(name) ? "labels" : undefined;
}

/** The signal of an annotation with this key. A bare word is a key only where `isKey` says that it is used as one. */
export function signalOfKey(key: Value, listed: Listed, isKey = false): PauseSignal | undefined {
  for (const { atom } of key) {
    if (typeof atom === "string" && (isKey || /^[\w.-]*\/[\w.-]+$/.test(atom))) {
      const signal = signalOfAnnotation(atom, listed);
      if (signal) return signal;
    }
    if (!(atom instanceof ObjectValue)) continue;
    const { symbol = "" } = atom.origin;
    if (symbol.startsWith(`${CLUSTER_API}/`) && symbol.endsWith(".PausedAnnotation")) return "annotation";
    if (listed.helpers.includes(symbol) || (!listed.switchesOnly && isNamedLikePauseKey(atom, isKey))) return "private";
  }
  return undefined;
}

/** For a key whose text is not known. */
export function isNamedLikePauseKey(key: ObjectValue, isKey: boolean): boolean {
  const spelling = spellingOf(key);
  return (
    (isKey && isComputedPauseKey(key)) || (isNamedLikePause(spelling) && (isKey || /Annotation|Key/.test(spelling)))
  );
}

/** Such as `group + "/paused"`, the same through Sprintf, or a setting called PauseAnnotation. */
function isComputedPauseKey({ origin: { parts = [], call }, name }: ObjectValue): boolean {
  const spell = (value: Value) => value.map(({ atom }) => spellingOf(atom));
  const texts = parts.flatMap((part) => (typeof part === "string" ? part : spell(part.value)));
  return [name, ...texts, ...(call?.args.flatMap(spell) ?? [])].some(isNamedLikePause);
}

export function isPausedCondition(value: Value | undefined): boolean {
  return (
    value?.some(({ atom }) => /^Paused$|^Paused\w*Condition(Type)?$|^Condition\w*Paused$/.test(spellingOf(atom))) ===
    true
  );
}

/** The annotation that clusterctl puts on an object before it deletes it for a move. */
export function isDeleteForMove(key: Value): boolean {
  return key.some(({ atom }) => /delete-?for-?move/i.test(spellingOf(atom)));
}

/** Narrower than `isNamedLikePause`: a field such as SuspendProcesses configures something else. */
const PAUSE_FIELD = /(paused?|suspend(ed)?)(reconcil\w*|sync|until)?$/i;

/** The signal in `owner.name`, or "unclear" if it is named like one but the object's kind is not known. */
export function signalOfField(
  owner: ObjectValue,
  name: string,
  { switches, switchesOnly }: Listed,
): PauseSignal | "unclear" | undefined {
  if (!PAUSE_FIELD.test(name) && switches.length === 0) return undefined;
  const { lineage } = owner;
  const depth = lineage.findIndex(({ origin }) =>
    /^(Spec|Status)$/.test(origin.name ?? origin.call?.name.replace(/^Get/, "") ?? ""),
  );
  const spec = depth === -1 && /Spec$/.test(owner.typeId ?? "") ? owner : lineage[depth];
  if (!spec) return undefined;
  if (switches.includes(fieldPath(lineage.slice(0, Math.max(depth, 0) + 1), name))) return "private";
  if (!PAUSE_FIELD.test(name)) return undefined;

  const type = depth === -1 ? owner.type : lineage[depth + 1]?.type;
  const kind = kindOf(type);
  const byName = switchesOnly ? undefined : "private";
  if (!kind) return spec.type?.kind === "named" && spec.type.declaration ? byName : "unclear";
  if (isCoreCluster(type) || (kind.group === CORE_GROUP && kind.name === "ClusterSpec")) return "cluster";
  // A MachineDeployment's or a Deployment's `paused` halts a rollout, and a Job's `suspend` is Kubernetes' own.
  return kind.group === CORE_GROUP || isBuiltInGroup(kind.group) ? undefined : byName;
}

/** `spec.maintenance.hold`, given the owners from `maintenance` up to `spec`. */
function fieldPath(owners: readonly ObjectValue[], name: string): string {
  const keys = owners.map((owner, index) => {
    const field = index === 0 ? name : (owners[index - 1]?.origin.name ?? "");
    const member = memberIn(owner, field);
    const untagged = field.charAt(0).toLowerCase() + field.slice(1);
    return member?.kind === "field" && member.field.tag ? jsonNameOf(member.field) : untagged;
  });
  return ["spec", ...keys.reverse().filter(Boolean)].join(".");
}
