// The calls that create Kubernetes objects: a client's writes, cdk8s constructs and Pulumi resources.
import {
  calleeName,
  choice,
  copyOf,
  declaredName,
  fieldOf,
  fileOf,
  mapOutcomes,
  mergedItems,
  originOf,
  outcomesOf,
  stringOf,
  ts,
  UNDEFINED,
  unknown,
  type Call,
  type Path,
  type Value,
} from "../../../lang/typescript/index.js";
import type { Kind } from "../../../model/index.js";
import { builtInKind, type KindSource } from "../../typescript/kinds.js";
import { CDK8S, PULUMI } from "../../typescript/libraries.js";
import { requestOf } from "../../typescript/requests.js";
import { Clusters, type Cluster } from "./clusters.js";
import { placementOf } from "./pulumi.js";

export interface Creation {
  readonly node: ts.Node;
  readonly path: Path;
  /** The calls that led to it. */
  readonly stack: Call["stack"];
  /** The object as it was when it was handed over. */
  readonly body: Value;
  /** What its receiver says of it, for what the body leaves out. */
  readonly kind?: KindSource;
  readonly name?: Value;
  readonly namespace?: Value;
  /** The cdk8s chart or Pulumi provider that it goes to. Different ones are never applied together. */
  readonly target?: Value;
  /** Where its client writes, or what decides on a Pulumi provider that the code does not name. */
  readonly cluster?: Cluster;
  /** The cdk8s construct that stands for it, through which it can still be changed. */
  readonly construct?: Value;
  /** Annotations that were added through the construct, and whether it was patched in ways that we don't follow. */
  readonly added?: readonly {
    readonly key: string;
    readonly value: Value;
    readonly node: ts.Node;
    readonly path: Path;
  }[];
  readonly isPatched?: boolean;
  /** A JSON patch may have changed or removed its annotations. */
  readonly hasUnknownAnnotations?: boolean;
}

type CreatedObject = Omit<Creation, "node" | "path" | "stack">;

const ANY_MODULE = /^/;
const CERT_MANAGER_KIND = /^(Certificate|Issuer|ClusterIssuer)$/;

/** Collects what calls create. It remembers cdk8s's tree of constructs, which gives an object its chart. */
export class Creations {
  readonly all: Creation[] = [];
  readonly #clusters = new Clusters();
  readonly #charts = new Map<Value, { readonly chart: Value; readonly namespace?: Value }>();

  /** Takes note of a call, and says whether it creates objects. */
  observe(call: Call, result: Value): boolean {
    this.#clusters.observe(call, result);
    const found =
      fromClient(call, this.#clusters) ??
      fromPulumi(call) ??
      this.#fromCdk8s(call, call.self?.type === "struct" ? call.self : result);
    for (const each of found ?? [])
      this.all.push({
        ...each,
        body: copyOf(each.body, call.path),
        node: call.node,
        path: call.path,
        stack: call.stack,
      });
    this.#amend(call);
    return found !== undefined;
  }

  #fromCdk8s(call: Call, made: Value): CreatedObject[] | undefined {
    const [scope, , props = unknown()] = call.args;
    if (!scope || !isConstruction(call)) return undefined;
    const name = calleeName(call);
    const module = originOf(call.callee, ANY_MODULE)?.module ?? "";
    if (CDK8S.test(module) && name === "Chart") {
      this.#charts.set(made, { chart: made, namespace: fieldOf(props, "namespace") });
      return [];
    }
    const placement = this.#charts.get(scope);
    // A class whose base we can't see may be a chart, so one that is in no known chart stands alone.
    if (placement ?? made.type === "struct") this.#charts.set(made, placement ?? { chart: made });
    if (CDK8S.test(module) && /^(Construct|App)$/.test(name)) return [];

    // A generated class knows its own kind. Where `imports/` is not committed, its name has to tell.
    const own = made.type === "struct" ? made.class : undefined;
    const kind =
      generatedKind(name, module) ?? (own && generatedKind(declaredName(own.node) ?? "", fileOf(own.node).path));
    const isObject = kind !== undefined || (CDK8S.test(module) && name === "ApiObject");
    if (!isObject && !placement) return undefined;
    const body = isObject ? props : unknown();
    return [
      {
        body,
        kind: kind && { known: kind },
        namespace: placement?.namespace,
        target: placement?.chart,
        construct: made,
      },
    ];
  }

  /** `object.metadata.addAnnotation(key, value)` and `object.addJsonPatch(…)`. */
  #amend(call: Call): void {
    const method = calleeName(call);
    if (call.callee.type !== "member" || !/^(addAnnotation|addJsonPatch)$/.test(method)) return;
    const owner = constructOf(call.callee.of);
    const index = this.all.findLastIndex(
      ({ construct }) => construct === owner || (construct?.type === "struct" && construct.rest === owner),
    );
    const creation = this.all[index];
    if (!creation) return;
    const key = stringOf(call.args[0]);
    const value = call.args[1];
    if (method === "addJsonPatch" && call.args.some(mayPatchAnnotations))
      this.all[index] = { ...creation, isPatched: true, hasUnknownAnnotations: true };
    else if (key !== undefined && value)
      this.all[index] = {
        ...creation,
        added: [...(creation.added ?? []), { key, value, node: call.node, path: call.path }],
      };
    else this.all[index] = { ...creation, isPatched: true };
  }
}

/** The `object` of `object.metadata` and of `ApiObject.of(object)`. */
function constructOf(receiver: Value): Value | undefined {
  const owner = receiver.type === "member" ? receiver.of : receiver;
  return owner.type === "result" && calleeName(owner) === "of" ? owner.args[0] : owner;
}

/** All but a `JsonPatch.add`, `remove` or `replace` of a path that is known to lie elsewhere. */
function mayPatchAnnotations(patch: Value): boolean {
  const isPlain = patch.type === "result" && /^(add|remove|replace)$/.test(calleeName(patch));
  const path = isPlain ? stringOf(patch.args[0]) : undefined;
  return path === undefined || /^(\/metadata)?$|^\/metadata\/annotations/.test(path);
}

function isConstruction({ node }: Call): boolean {
  return ts.isNewExpression(node) || (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.SuperKeyword);
}

function generatedKind(name: string, module: string): Kind | undefined {
  if (CERT_MANAGER_KIND.test(name) && /cert-?manager/i.test(module)) return { group: "cert-manager.io", name };
  if (/^cdk8s-plus/.test(module) && name === "Service") return builtInKind(name);
  const builtIn = /^Kube([A-Z]\w*?)(V\d\w*)?$/.exec(name)?.[1];
  return builtIn && /(^|\/)(imports|k8s)\b|^cdk8s-plus/.test(module) ? builtInKind(builtIn) : undefined;
}

function fromClient(call: Call, clusters: Clusters): CreatedObject[] | undefined {
  const { verb, body, kind, name, namespace, isBookkeeping } = requestOf(call) ?? {};
  // A patch shows only a part of its object, which proves nothing but the annotations that it sets.
  const isWhole = verb === "create" || verb === "apply" || verb === "replace";
  const annotates = verb === "patch" && fieldOf(fieldOf(body, "metadata"), "annotations") !== undefined;
  if (!body || isBookkeeping || !(isWhole || annotates)) return undefined;
  return [{ body: unlessDryRun(body, call), kind, name, namespace, cluster: clusters.of(call) }];
}

/** A request with `dryRun: "All"` stores nothing. Older clients take that by position, somewhere after the body. */
function unlessDryRun(body: Value, { args }: Call): Value {
  const options = args.includes(body) ? args.slice(args.indexOf(body) + 1) : [fieldOf(args[0], "dryRun") ?? UNDEFINED];
  const isAll = (value: Value) => stringOf(value) === "All";
  const dryRun = options.find((option) => outcomesOf(option).some(isAll));
  return dryRun ? mapOutcomes(dryRun, (outcome) => (isAll(outcome) ? UNDEFINED : body)) : body;
}

function fromPulumi(call: Call): CreatedObject[] | undefined {
  if (!isConstruction(call)) return undefined;
  const name = calleeName(call);
  const [, body = unknown(), options] = call.args;
  const origin = originOf(call.callee, PULUMI);
  if (!origin || name === "Provider") return origin && [];
  const placement = placementOf(options);
  const modulePath = [origin.module, ...origin.steps.map((step) => step.name)].join("/");
  if (name === "CustomResource") return [{ body, ...placement }];
  if (!/\/(helm|yaml|kustomize)\//.test(modulePath))
    return [{ body, kind: { known: builtInKind(name.replace(/Patch$/, "")) }, ...placement }];
  const objects = fieldOf(body, "objs");
  return objects
    ? mergedItems(objects).map(({ value, when }) => ({ body: choice(when, value, UNDEFINED), ...placement }))
    : [{ body: unknown(), ...placement }];
}
