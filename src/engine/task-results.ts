// Spares a task, such as following one controller, whose inputs are the same as in an earlier tree.
import { noteInput, recordInputs, withoutNoting, type Recorded, type Scan } from "../model/index.js";

/** By each task's key. */
export type Results = ReadonlyMap<string, Recorded<unknown>>;

/** The tasks of one analysis. */
export class TaskResults {
  readonly #own = new Map<string, Recorded<unknown>>();

  /** @param earlier Those of analyses under the same config, the likeliest to hold first. */
  constructor(readonly earlier: readonly Results[]) {}

  /** Those that were run, and those that were reused. */
  get all(): Results {
    return this.#own;
  }

  resultOf<T>(scan: Scan, key: string, task: () => T): T {
    const candidates = new Set(this.earlier.flatMap((results) => results.get(key) ?? []));
    const holds = ({ inputs }: Recorded<unknown>) => !inputs || withoutNoting(() => inputs.holdsIn(scan));
    const recorded = [...candidates].find(holds) ?? recordInputs(task);
    noteInput(recorded.inputs);
    this.#own.set(key, recorded);
    return recorded.result as T;
  }
}
