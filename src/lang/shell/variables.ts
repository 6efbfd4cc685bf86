import type { Budget } from "../../model/index.js";
import { unknown } from "./unknown.js";
import { either, overridable, scalar, type Values } from "./values.js";

type Layer = Map<string, Values | undefined>;

/** The variables of a script, followed down every branch at once. */
export class Variables {
  /** The innermost branch is last, and holds only what that branch assigned. */
  readonly #layers: Layer[] = [new Map<string, Values | undefined>()];

  get(name: string): Values | undefined {
    return this.#layers.findLast((layer) => layer.has(name))?.get(name);
  }

  set(name: string, values: Values | undefined): void {
    this.#layers.at(-1)?.set(name, values);
  }

  /** Call this after code that we can't read. A variable that was declared empty is there for such code to fill. */
  markEmptyUnknown(budget: Budget): void {
    for (const name of this.#names(budget)) {
      const isEmpty = this.get(name)?.every((words) => words.join("").trim() === "");
      if (isEmpty) this.set(name, scalar(unknown(`$${name}`)));
    }
  }

  /** Call this after lines of the script itself that we can't see, which may have changed any variable. */
  markAllUncertain(budget: Budget): void {
    for (const name of this.#names(budget)) this.set(name, either(this.get(name) ?? [], scalar(unknown(`$${name}`))));
  }

  /** Runs code whose assignments don't outlive it, as in a subshell. */
  isolated<T>(run: () => T): T {
    return this.#within(new Map(), run);
  }

  /** Runs code of which exactly one part is taken. Afterwards a variable may be what any part left. */
  branches(parts: readonly (() => void)[]): void {
    const layers = parts.map((part) => {
      const layer: Layer = new Map();
      this.#within(layer, part);
      return layer;
    });
    const assigned = new Map<string, Values[]>();
    for (const [name, values] of layers.flatMap((layer) => [...layer])) {
      if (!assigned.has(name)) assigned.set(name, []);
      if (values) assigned.get(name)?.push(values);
    }
    for (const [name, outcomes] of assigned) {
      if (outcomes.length === 0) continue;
      const before = this.get(name);
      const after = either(...outcomes);
      if (outcomes.length === layers.length) this.set(name, after);
      else this.set(name, before ? either(before, after) : overridable(`$${name}`, after));
    }
  }

  optional(run: () => void): void {
    this.branches([run, () => undefined]);
  }

  #names(budget: Budget): string[] {
    const names = new Set(this.#layers.flatMap((layer) => [...layer.keys()]));
    budget.spend(names.size);
    return [...names].filter((name) => /^[A-Za-z_]/.test(name));
  }

  #within<T>(layer: Layer, run: () => T): T {
    this.#layers.push(layer);
    try {
      return run();
    } finally {
      this.#layers.pop();
    }
  }
}
