// Reads the options that a manager is created with.
import {
  isCertain,
  isNonZero,
  ListValue,
  ObjectValue,
  spellingOf,
  valuesIn,
  type Alternative,
  type Run,
  type Value,
} from "../../lang/go/interpret/index.js";
import type { Kind } from "../../model/index.js";
import { kindOf } from "../controllers/go/index.js";

/** Each path leads to a field, in some release of controller-runtime. */
const NAMESPACE_FIELDS = ["Namespace", "NewCache", "Cache.Namespaces", "Cache.DefaultNamespaces", "Cache.ByObject"];
const UNCACHED_FIELDS = ["ClientDisableCacheFor", "Client.Cache.DisableFor"];
const OWN_CLIENT_FIELDS = ["NewClient", "ClientBuilder", "Client.Cache.Reader"];

export class ManagerOptions {
  /** @param escaped The objects that were handed to code which we can't follow, and which may have changed them. */
  constructor(
    readonly run: Run,
    readonly options: Value,
    readonly escaped: ReadonlySet<ObjectValue>,
  ) {}

  /** What a field may have been set to, on any path. Undefined if that can't be resolved. */
  valueAt(path: string): Value | undefined {
    let value = this.options;
    for (const name of path.split(".")) {
      const fields = value.map((each) => this.#fieldOf(each, name));
      if (fields.includes(undefined)) return undefined;
      value = fields.flatMap((field) => field ?? []);
    }
    return value.filter((each) => isNonZero(each) !== false && !isPlaceholder(each));
  }

  get cachesAllNamespaces(): boolean {
    return NAMESPACE_FIELDS.every((path) => this.valueAt(path)?.length === 0);
  }

  /** Undefined unless they are the same on every path. */
  get uncachedKinds(): Kind[] | undefined {
    if (!OWN_CLIENT_FIELDS.every((path) => this.valueAt(path)?.length === 0)) return undefined;
    const lists = UNCACHED_FIELDS.map((path) => this.valueAt(path));
    const isKnown = ({ atom }: Alternative) => atom instanceof ListValue && atom.items.every(isCertain);
    if (!lists.every((list) => list !== undefined && list.length <= 1 && list.every(isKnown))) return undefined;
    const objects = lists.flatMap((list) => (list?.length ? valuesIn(list).flat() : []));
    const kinds = objects.map(({ atom }) => (atom instanceof ObjectValue ? kindOf(atom.type) : undefined));
    return kinds.every((kind) => kind !== undefined) ? kinds : undefined;
  }

  /** The default lock is a Lease, and so is any that names one. */
  get locksWithLease(): boolean {
    const locks = this.valueAt("LeaderElectionResourceLock");
    const isLease = ({ atom }: Alternative) => /lease/i.test(spellingOf(atom));
    return locks?.every(isLease) === true && this.valueAt("LeaderElectionResourceLockInterface")?.length === 0;
  }

  #fieldOf(holder: Alternative, name: string): Value | undefined {
    const { atom } = holder;
    if (!(atom instanceof ObjectValue)) return [];
    const isFollowed = (atom.origin.builtAt !== undefined || isPlaceholder(holder)) && !this.escaped.has(atom);
    const cell = atom.fields.get(name);
    if (!isFollowed) return undefined;
    return cell ? this.run.read(cell) : [];
  }
}

/** A part of some options that the code built and left out, so that it is zero. */
function isPlaceholder({ atom }: Alternative): boolean {
  if (!(atom instanceof ObjectValue) || !atom.origin.owner) return false;
  const [whole] = atom.lineage.filter(({ origin }) => !origin.owner);
  return whole?.origin.builtAt !== undefined && atom.lineage.some(isOptions);
}

function isOptions({ typeId }: ObjectValue): boolean {
  return /^sigs\.k8s\.io\/controller-runtime\b.*Options$/.test(typeId ?? "");
}
