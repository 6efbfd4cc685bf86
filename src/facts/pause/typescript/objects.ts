import { isFromRuntime, isOpaque, originOf, outcomesOf, type Value } from "../../../lang/typescript/index.js";
import { isBuiltInGroup, isClusterApiGroup, isCoreKind, type Kind } from "../../../model/index.js";
import type { Kinds } from "../../typescript/kinds.js";
import { LIBRARIES } from "../../typescript/libraries.js";
import type { Trace } from "../../controllers/typescript/trace.js";

/** Where a value lies in a Kubernetes object: `fields` lead to it from `root`. */
export interface Route {
  readonly root: Value;
  readonly fields: readonly string[];
  /** What the root is, if known: the reconciler's `own` object, a `cluster`, a `built-in` kind or some `other`. */
  readonly object?: "own" | "cluster" | "built-in" | "other";
}

const MAX_ROUTE = 32;
/** The parts of an object or event in which a pause signal could be found. */
const TELLING_PART = /^(object|Raw|body|items|each|metadata|annotations|spec)$/;
const BUILT_IN_TYPE = /^(V\d\w*?)?(Deployment|(Cron)?Job)(Spec|List)?$/;

/** Tells which Kubernetes object a value of one trace belongs to. */
export class Objects {
  readonly #fetched = new Map<Value, Kind | undefined>();

  constructor(
    private readonly trace: Pick<Trace, "objects" | "calls">,
    private readonly reconciled: Kind | undefined,
    kinds: Kinds,
  ) {
    for (const { request, result } of trace.calls) if (request) this.#fetched.set(result, kinds.resolve(request.kind));
  }

  /** Whether the reconciled kind is Cluster API's, so that any other object with `spec.paused` is likely its Cluster. */
  get isOfClusterApi(): boolean {
    return this.reconciled !== undefined && isClusterApiGroup(this.reconciled.group);
  }

  isFetched(value: Value): boolean {
    return this.#fetched.has(value);
  }

  routeTo(value: Value): Route {
    const fields: string[] = [];
    let root = value;
    let isBuiltIn = false;
    while (fields.length < MAX_ROUTE) {
      root = outcomesOf(root).find(isOpaque) ?? root;
      isBuiltIn ||= isDeclaredBuiltIn(root);
      const [owner, field] = stepBack(root) ?? [];
      if (!owner || !field) break;
      fields.unshift(field);
      root = owner;
    }
    return { root, fields, object: isBuiltIn ? "built-in" : this.#objectAt(root) };
  }

  /** Whether code that is given this value could see that the object is paused. */
  holdsObject(value: Value, depth = 0): boolean {
    if (depth > 2) return false;
    return outcomesOf(value).some((outcome) => {
      const holds = (part: Value | undefined) => part !== undefined && this.holdsObject(part, depth + 1);
      if (outcome.type === "struct")
        return holds(outcome.rest) || [...outcome.slots.values()].some((slot) => holds(slot.value));
      if (outcome.type === "list") return outcome.items.some((item) => holds(item.value));
      if (outcome.type === "result" && isFromRuntime(outcome.callee)) return outcome.args.some(holds);
      const { fields, object } = this.routeTo(outcome);
      return object !== undefined && object !== "built-in" && fields.every((field) => TELLING_PART.test(field));
    });
  }

  #objectAt(root: Value): Route["object"] {
    const isOwn = root === this.trace.objects[0];
    if (!isOwn && !this.#fetched.has(root)) return this.trace.objects.includes(root) ? "other" : undefined;
    const kind = isOwn ? this.reconciled : this.#fetched.get(root);
    if (kind && isCoreKind(kind, "Cluster")) return "cluster";
    if (kind && isBuiltInGroup(kind.group)) return "built-in";
    return isOwn || (kind && kind.group === this.reconciled?.group) ? "own" : "other";
  }
}

function stepBack(value: Value): [Value | undefined, string] | undefined {
  if (value.type === "member") return [value.of, value.name];
  return value.type === "operation" && /^(each|\[\])$/.test(value.operator) ? [value.operands[0], "each"] : undefined;
}

function isDeclaredBuiltIn(value: Value): boolean {
  const declared = isOpaque(value) ? (value.declared ?? []) : [];
  return declared.some((type) => BUILT_IN_TYPE.test(originOf(type, LIBRARIES)?.steps.at(-1)?.name ?? ""));
}
