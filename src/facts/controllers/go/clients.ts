// Where a client comes from, which tells whose cluster it talks to. A field's name proves nothing.
import {
  givenField,
  memberIn,
  ObjectValue,
  objectsIn,
  only,
  readField,
  type Origin,
  type Run,
  type Value,
} from "../../../lang/go/interpret/index.js";
import type { ClientOrigin } from "../../../model/index.js";
import { isClientPackage, libraryFunction, packageOf } from "./libraries.js";

/** The manager that a program creates at start-up. One that a reconciler creates is for some other cluster. */
export class ManagerValue extends ObjectValue {
  constructor(
    origin: Origin,
    readonly config: Value,
  ) {
    super(origin);
  }
}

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
export function clientOriginOf(run: Run, client: Value, method = "Get", hops = 0): ClientOrigin {
  const [first = "unknown", ...others] = objectsIn(client).map((object) => originOf(run, object, method, hops + 1));
  return others.every((origin) => origin === first) ? first : "unknown";
}

function originOf(run: Run, client: ObjectValue, method: string, hops: number): ClientOrigin {
  if (hops > MAX_HOPS) return "unknown";
  const embedded = embeddedValueFor(run, client, method);
  if (embedded) return clientOriginOf(run, embedded, method, hops);
  const { call, owner, name } = client.origin;
  if (owner && name === "") return originOf(run, owner, method, hops + 1);
  if (!call) return "unknown";

  // `mgr.GetClient()`, or a part of a client such as `c.Status()` and `clientset.CoreV1()`.
  if (call.receiver) {
    if (isManager(run, call.receiver, call.name)) return MANAGER_CLIENTS.get(call.name) ?? "unknown";
    return originOf(run, call.receiver, call.name, hops + 1);
  }
  const { creates, wrapsClient, connects } = libraryFunction(call.id) ?? {};
  if (creates === "other-cluster-client") return "other-cluster";
  if (wrapsClient !== undefined) return clientOriginOf(run, call.args[wrapsClient] ?? [], "Get", hops);
  if (connects === undefined || !isOwnConfig(run, call.args[connects] ?? [])) return "unknown";

  const [options] = objectsIn(call.args[connects + 1]);
  const [cache] = objectsIn(givenField(run, options, "Cache"));
  if (!cache) return options && !options.origin.builtAt ? "unknown" : "direct";
  return clientOriginOf(run, givenField(run, cache, "Reader") ?? [], "Get", hops);
}

/** For `type Reconciler struct { client.Client }`, the client that a call on the reconciler goes to. */
function embeddedValueFor(run: Run, object: ObjectValue, method: string): Value | undefined {
  const member = memberIn(object, method);
  const owner = member?.kind === "external" ? member.owners.find(({ path }) => isClientPackage(path)) : undefined;
  return owner && member?.through.length ? readField(run, only(object), owner.name) : undefined;
}

/** The program's own manager: the one that start-up made, or the parameter of a setup function. */
export function isManager(run: Run, object: ObjectValue, method: string): boolean {
  const [manager = object] = objectsIn(embeddedValueFor(run, object, method));
  const { call, owner } = manager.origin;
  return manager instanceof ManagerValue || (!call && !owner && MANAGER_TYPE.test(manager.typeId ?? ""));
}

function isOwnConfig(run: Run, config: Value, hops = 0): boolean {
  const isOwn = ({ origin: { call }, fields }: ObjectValue): boolean => {
    if (!call || hops > MAX_HOPS || IDENTITY_FIELDS.some((name) => fields.has(name))) return false;
    if (call.receiver) return call.name === "GetConfig" && isManager(run, call.receiver, call.name);
    if (call.id === "k8s.io/client-go/rest.CopyConfig") return isOwnConfig(run, call.args[0] ?? [], hops + 1);
    return libraryFunction(call.id)?.creates === "own-config";
  };
  const configs = objectsIn(config);
  return configs.length > 0 && configs.every(isOwn);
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
    if (member) return member.kind === "external" ? member.owners.map(({ path }) => path) : [];
    if (type?.kind === "named" && type.path) return [type.path];
    const id = origin.symbol ?? origin.call?.id;
    if (id) return [packageOf(id)];
    name = origin.name ?? origin.call?.name ?? name;
  }
  return [];
}
