// client-go's typed clients and listers, and those generated like them. Each serves one kind, which its name tells.
import { isGenerated, memberOf, resolveType, type GoType, type NamedType } from "../../../lang/go/index.js";
import type { ExternalCall, ObjectValue } from "../../../lang/go/interpret/index.js";
import { BUILT_IN_RESOURCES } from "../../../model/index.js";
import { kindOf } from "./kinds.js";
import { CLIENT_METHODS, packageOf } from "./libraries.js";

export interface TypedClient {
  /** The type of its objects. */
  readonly type: GoType;
  /** The client is another project's, so `type` has the kind's name but only stands in for its package. */
  readonly isStandIn?: boolean;
}

const TYPED_PACKAGE = /^k8s\.io\/client-go\/kubernetes(\/|$)|\/(clientset\w*|versioned|listers|informers)(\/|$)/;
const KUBERNETES_PACKAGE = /^k8s\.io\/(client-go|apiextensions-apiserver|kube-aggregator)\//;
const ROLE = /(Interface|NamespaceLister|Lister|Informer)$/;
const CLIENT_NAME = /(Interface|Getter|Lister|Informer|InformerFactory|Clientset|Client)$/;
const KUBERNETES_IMPORT = /"k8s\.io\/(client-go|apimachinery)\//;
const MAX_HOPS = 8;

/** The repository's own generated clients are read as client-go's are, and not followed down to their HTTP calls. */
export function isGeneratedClient(type: GoType): boolean {
  if (type.kind !== "named" || !type.declaration || !CLIENT_NAME.test(type.name)) return false;
  const { source } = type.declaration.file;
  return isGenerated(source) && source.mentions(KUBERNETES_IMPORT);
}

/** What a call such as `clientset.AppsV1().Deployments(ns).Create(…)` or `lister.Foos(ns).Get(name)` is made on. */
export function typedClientOf({ receiver, name }: ExternalCall): TypedClient | undefined {
  if (!receiver || !CLIENT_METHODS.has(name)) return undefined;
  const type = staticTypeOf(receiver);
  return (type?.declaration && declaredClient(type)) ?? libraryClient(receiver, name);
}

/** `FooInterface` or `FooLister`, if its methods give a `Foo` of some API version. */
function declaredClient(client: NamedType): TypedClient | undefined {
  const served = client.name.replace(ROLE, "");
  if (served === client.name) return undefined;
  // The `List` of a namespaced kind's lister gives a slice, and its `Get` lies one call further.
  const sibling = client.declaration?.file.package.lookUp(`${served}NamespaceLister`);
  const owners = sibling?.kind === "type" ? [client, { ...client, declaration: sibling }] : [client];
  const results = owners.flatMap((owner) => ["Get", "Update", "Create"].map((method) => resultTypeOf(owner, method)));
  const type = results.find((result) => result?.name === served && kindOf(result)?.version);
  return type && { type };
}

/** The result of a call that is not followed has no type, but the method's declaration may tell it. */
function staticTypeOf({ type, origin: { call } }: ObjectValue, hops = 0): NamedType | undefined {
  if (type) return type.kind === "named" ? type : undefined;
  const owner = call?.receiver && hops < MAX_HOPS ? staticTypeOf(call.receiver, hops + 1) : undefined;
  return call && owner?.declaration && resultTypeOf(owner, call.name);
}

function resultTypeOf(owner: NamedType, method: string): NamedType | undefined {
  const member = memberOf(owner, method);
  if (!member || member.kind === "external") return undefined;
  const file = member.kind === "method" ? member.func.file : member.file;
  const signature = member.kind === "method" ? member.func.signature : member.field.type;
  const written = signature && "results" in signature ? signature.results[0]?.type : undefined;
  const type = written && resolveType(file, written);
  return type?.kind === "named" ? type : undefined;
}

/** Of a client from outside the repository we have its import path, and the names of the calls that lead to it. */
function libraryClient(receiver: ObjectValue, method: string): TypedClient | undefined {
  const calls: string[] = [];
  for (const object of receiver.lineage) {
    const { call } = object.origin;
    const type = staticTypeOf(object);
    const member = type?.declaration && memberOf(type, calls[0] ?? method);
    const roots = member?.kind === "external" ? member.owners : type && !type.declaration ? [type] : [];
    const root = roots.find(({ path }) => TYPED_PACKAGE.test(path));
    if (root) return clientNamed(root.path, root.name, calls);
    if (type || !call) return undefined;
    if (call.id) return TYPED_PACKAGE.test(packageOf(call.id)) ? clientNamed(packageOf(call.id), "", calls) : undefined;
    if (call.name !== "Lister") calls.unshift(call.name);
  }
  return undefined;
}

function clientNamed(path: string, typeName: string, calls: readonly string[]): TypedClient | undefined {
  const plural = calls.at(-1);
  const name = plural === undefined ? ROLE.test(typeName) && typeName.replace(ROLE, "") : singularOf(plural);
  // `…/typed/apps/v1`, `AppsV1()` or `Apps().V1()`
  const [, folder, version] =
    /\/(\w+)\/(v\d\w*)$/.exec(path) ??
    /^([a-z\d]+?)(v\d+(?:(?:alpha|beta)\d+)?)/.exec(calls.join("").toLowerCase()) ??
    [];
  if (!name || !folder) return undefined;
  const isStandIn = !KUBERNETES_PACKAGE.test(path);
  const home = isStandIn
    ? `${path.replace(/\/(clientset\w*|versioned|listers|informers)(\/.*)?$/, "")}/${folder}/${version}`
    : `k8s.io/api/${folder}/${version}`;
  return { type: { kind: "named", id: `${home}.${name}`, path: home, name, args: [] }, isStandIn };
}

/** Undefined for a method that is no plural, such as `RESTClient`. */
function singularOf(plural: string): string | undefined {
  const builtIn = BUILT_IN_RESOURCES.find((resource) => resource.plural === plural.toLowerCase());
  if (builtIn || !plural.endsWith("s")) return builtIn?.kind;
  return plural.replace(/ies$/, "ys").replace(/(?<=ss|x|ch|sh|us)es$|s$/, "");
}
