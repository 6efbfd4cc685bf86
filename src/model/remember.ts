import { noteInput, recordInputs, recordInputsOf, wantsInputs, type Input, type Recorded } from "./inputs.js";

/** A `Map` or a `WeakMap`. */
interface Results<K, V> {
  has(key: K): boolean;
  get(key: K): V | undefined;
  set(key: K, value: V): this;
}

const inputsOfResults = new WeakMap<object, Results<unknown, Input>>();

/**
 * The result for a key, computed only the first time, even if it is undefined. What computing it read counts for
 * every caller, so all that caches anything about a tree must use this, `Memo` or `once`.
 */
export function remember<K, V>(known: Results<K, V>, key: K, compute: (key: K) => V): V {
  const earlier = known.get(key);
  if (earlier !== undefined || known.has(key)) {
    if (wantsInputs()) noteInput(inputsOfResults.get(known)?.get(key));
    return earlier as V;
  }
  return add(known, key, compute);
}

function add<K, V>(known: Results<K, V>, key: K, compute: (key: K) => V): V {
  const { result, inputs } = recordInputsOf(compute, key);
  known.set(key, result);
  if (inputs) {
    const byKey: Results<unknown, Input> =
      inputsOfResults.get(known) ?? (known instanceof WeakMap ? new WeakMap() : new Map());
    inputsOfResults.set(known, byKey.set(key, inputs));
  }
  return result;
}

/** Like `remember`, for a hot path. It keeps each result's inputs beside it, where one lookup finds both. */
export class Memo<K, V> {
  /** Many are never asked. */
  #known: Map<K, Recorded<V>> | undefined;

  constructor(private readonly compute: (key: K) => V) {}

  get(key: K): V {
    const known = this.#known?.get(key) ?? this.#add(key);
    noteInput(known.inputs);
    return known.result;
  }

  #add(key: K): Recorded<V> {
    const known = recordInputsOf(this.compute, key);
    (this.#known ??= new Map()).set(key, known);
    return known;
  }
}

/** A result that is computed when it is first asked for. */
export function once<T>(compute: () => T): () => T {
  let known: Recorded<T> | undefined;
  return () => {
    known ??= recordInputs(compute);
    noteInput(known.inputs);
    return known.result;
  };
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
