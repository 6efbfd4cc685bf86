// Where a client comes from, which tells whose cluster it talks to. A field's name proves nothing.
import {
  givenField,
  isUnsetField,
  memberIn,
  ObjectValue,
  objectsIn,
  only,
  readField,
  receiversOf,
  type ExternalCall,
  type Run,
  type Value,
} from "../../../lang/go/interpret/index.js";
import type { ApiCall, ClientOrigin, ConfigOrigin, Kind, Location } from "../../../model/index.js";
import {
  isClientPackage,
  isClusterApiHelper,
  isRecorderMethod,
  isRecorderPackage,
  libraryFunction,
  packageOf,
} from "./libraries.js";

/** The manager that a program creates at start-up. One that a reconciler creates is for some other cluster. */
export class ManagerValue extends ObjectValue {
  readonly at: Location;

  /** @param uncached The kinds that its client reads directly. Undefined if its options can't be resolved. */
  constructor(
    call: ExternalCall,
    readonly id: number,
    readonly uncached: readonly Kind[] | undefined,
  ) {
    super({ call, isSet: true });
    this.at = call.at;
  }
}

export interface ClientSource {
  readonly origin: ClientOrigin;
  /** The manager's method that gave it, such as `GetClient` or `GetEventRecorderFor`. */
  readonly getter?: string;
  readonly manager?: ObjectValue;
}

const UNKNOWN_SOURCE: ClientSource = { origin: "unknown" };
const MANAGER_TYPE = /^sigs\.k8s\.io\/controller-runtime(\/pkg\/manager)?\.Manager$/;
const MANAGER_CLIENTS = new Map<string, ClientOrigin>([
  ["GetClient", "cached"],
  ["GetCache", "cached"],
  ["GetFieldIndexer", "cached"],
  ["GetAPIReader", "direct"],
]);
/** A config in which the code touches one of these may act as someone else. */
const IDENTITY_FIELDS = ["Impersonate", "Host", "BearerToken", "BearerTokenFile"];
const MAX_HOPS = 12;

/** @param method The method that is called on it, which for a struct picks one of its embedded values. */
export function clientSourceOf(run: Run, client: Value, method = "Get", hops = 0): ClientSource {
  let common: ClientSource | undefined;
  for (const { atom } of client) {
    if (!(atom instanceof ObjectValue) || isUnsetField(atom)) continue;
    const source = sourceOf(run, atom, method, hops + 1);
    common ??= source;
    if (source.origin !== common.origin) return UNKNOWN_SOURCE;
    if (source.getter !== common.getter || source.manager !== common.manager) common = { origin: source.origin };
  }
  return common ?? UNKNOWN_SOURCE;
}

/** Whose cluster an object talks to, and which part of a client it is. Empty unless it is a traced client. */
export function describeClient(run: Run, object: ObjectValue): string {
  const { origin, getter } = isUnsetField(object) ? UNKNOWN_SOURCE : sourceOf(run, object, "Get", 1);
  return origin === "unknown" ? "" : `${origin} ${getter} ${object.origin.call?.name}`;
}

function sourceOf(run: Run, client: ObjectValue, method: string, hops: number): ClientSource {
  if (hops > MAX_HOPS) return UNKNOWN_SOURCE;
  const embedded = embeddedValueFor(run, client, method);
  if (embedded) return clientSourceOf(run, embedded, method, hops);
  const { call, owner, name } = client.origin;
  if (owner && name === "") return sourceOf(run, owner, method, hops + 1);
  if (!call) return UNKNOWN_SOURCE;

  // `mgr.GetClient()`, or a part of a client such as `c.Status()` and `clientset.CoreV1()`.
  if (call.receiver) {
    const manager = managerIn(run, receiversOf(call));
    if (manager) return { origin: MANAGER_CLIENTS.get(call.name) ?? "unknown", getter: call.name, manager };
    return clientSourceOf(run, receiversOf(call), call.name, hops);
  }
  const { creates, wrapsClient, connects } = libraryFunction(call.id) ?? {};
  if (creates === "other-cluster-client") return { origin: "other-cluster" };
  if (wrapsClient !== undefined) return clientSourceOf(run, call.args[wrapsClient] ?? [], "Get", hops);
  const cluster = connects === undefined ? "unknown" : clusterOf(run, call.args[connects] ?? []);
  if (cluster === "other") return { origin: "other-cluster" };
  if (connects === undefined || cluster === "unknown") return UNKNOWN_SOURCE;

  const [options] = objectsIn(call.args[connects + 1]);
  const [cache] = objectsIn(givenField(run, options, "Cache"));
  if (!cache) return options && !options.origin.builtAt ? UNKNOWN_SOURCE : { origin: "direct" };
  return { origin: clientSourceOf(run, givenField(run, cache, "Reader") ?? [], "Get", hops).origin };
}

/** What a request's client says of it. A manager's options may take its kind out of the cache. */
export function clientOf(
  { origin, getter, manager }: ClientSource,
  kind: Kind | undefined,
): Pick<ApiCall, "client" | "mayBypassCache" | "manager"> {
  if (!(manager instanceof ManagerValue)) return { client: origin };
  const uncached = getter === "GetClient" ? manager.uncached : [];
  const isUncached = uncached?.some(({ group, name }) => group === kind?.group && name === kind.name);
  return { client: isUncached ? "direct" : origin, mayBypassCache: !uncached, manager: manager.id };
}

/** For `type Reconciler struct { client.Client }`, the client that a call on the reconciler goes to. */
function embeddedValueFor(run: Run, object: ObjectValue, method: string): Value | undefined {
  const member = memberIn(object, method);
  if (member?.kind !== "external" || member.through.length === 0) return undefined;
  const isWanted = isRecorderMethod(method) ? isRecorderPackage : isClientPackage;
  const owners = member.owners.filter(({ path }) => isWanted(path));
  // A struct may embed both a manager and a client.
  const isManagerMethod = /^(Get[A-Z]|Add|Start$)/.test(method);
  const owner = owners.find(({ id }) => MANAGER_TYPE.test(id) === isManagerMethod) ?? owners[0];
  return owner && readField(run, only(object), owner.name);
}

/** The program's own manager, if a value can be nothing else: one that start-up made, or a setup function's parameter. */
export function managerIn(run: Run, value: Value): ObjectValue | undefined {
  let manager: ObjectValue | undefined;
  for (const holder of objectsIn(value)) {
    const embedded = embeddedValueFor(run, holder, "Start");
    for (const object of embedded ? objectsIn(embedded) : [holder]) {
      if (isUnsetField(object)) continue;
      if (manager && manager !== object) return undefined;
      manager = object;
    }
  }
  if (!manager) return undefined;
  const { call, owner } = manager.origin;
  const isParameter = !call && !owner && MANAGER_TYPE.test(manager.typeId ?? "");
  return manager instanceof ManagerValue || isParameter ? manager : undefined;
}

/** Any manager, whoever created it and for whichever cluster. */
export function isManager({ origin, typeId }: ObjectValue): boolean {
  return libraryFunction(origin.call?.id)?.creates === "manager" || MANAGER_TYPE.test(typeId ?? "");
}

/** Whose cluster a `rest.Config` is for. */
export function clusterOf(run: Run, config: Value, hops = 0): ConfigOrigin {
  const clusterOfOne = ({ origin: { call }, fields }: ObjectValue): ConfigOrigin => {
    if (!call || hops > MAX_HOPS) return "unknown";
    // `clientcmd.NewDefaultClientConfig(kubeconfig, …).ClientConfig()`
    const creates = libraryFunction(call.id ?? call.receiver?.origin.call?.id)?.creates;
    if (creates === "other-config") return "other";
    if (IDENTITY_FIELDS.some((name) => fields.has(name))) return "unknown";
    if (call.receiver) return call.name === "GetConfig" && managerIn(run, receiversOf(call)) ? "own" : "unknown";
    if (call.id === "k8s.io/client-go/rest.CopyConfig") return clusterOf(run, call.args[0] ?? [], hops + 1);
    return creates === "own-config" ? "own" : "unknown";
  };
  const [first = "unknown", ...others] = new Set(objectsIn(config).map(clusterOfOne));
  return others.length === 0 ? first : "unknown";
}

/** Whether code that is given this object can make requests with it. */
export function isClient(object: ObjectValue): boolean {
  const { type, origin } = object;
  if (origin.builtAt && !(type?.kind === "named" && type.declaration)) return false;
  if (MANAGER_CLIENTS.has(origin.call?.name ?? "") || object instanceof ManagerValue) return true;
  const { connects, wrapsClient } = libraryFunction(origin.call?.id) ?? {};
  if ((connects ?? wrapsClient) !== undefined) return true;
  const member = memberIn(object, "Get");
  const types = member?.kind === "external" ? member.owners : type?.kind === "named" ? [type] : [];
  return types.some(
    ({ path, name }) => /^(Client(set)?|Reader|Interface|Manager)$/.test(name) && isClientPackage(path),
  );
}

/** The packages from outside that a receiver's method may come from: those of the nearest object that tells. */
export function packagesOf(receiver: ObjectValue, method: string): string[] {
  let name = method;
  for (const object of receiver.lineage) {
    const { type, origin } = object;
    const member = memberIn(object, name);
    if (member?.kind === "method" && isClusterApiHelper(member.owner.id)) return [member.owner.path];
    if (member) return member.kind === "external" ? member.owners.map(({ path }) => path) : [];
    if (type?.kind === "named" && type.path) return [type.path];
    const id = origin.symbol ?? origin.call?.id;
    if (id) return [packageOf(id)];
    name = origin.name ?? origin.call?.name ?? name;
  }
  return [];
}
