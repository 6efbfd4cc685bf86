import { UNKNOWN, type Budget } from "../../model/index.js";
import type { Branch, Block } from "./template/syntax.js";
import { Dict, isList, textOf, truthOf, Unknown, type Value, type ValuePath } from "./value.js";

/** One of the chart's values, as a template read it. */
interface ValueRead {
  readonly kind: "value";
  readonly path: ValuePath;
  readonly value: Value;
  /** Whether the values have this key at all. */
  readonly declared: boolean;
  /** The strings that templates compared it with. */
  readonly comparedWith: Set<string>;
}

/** Something that only a cluster could tell, and what we took it to be. */
interface Assumption {
  readonly kind: "assumption";
  readonly name: string;
  /** Absent if it is no question of yes or no, such as the cluster's version. */
  readonly holds?: boolean;
}

export type Input = ValueRead | Assumption;

/** A value with the inputs that it was computed from. */
export interface Tracked {
  readonly value: Value;
  readonly inputs: readonly Input[];
}

/** The part of a template's output that one action or block printed, as offsets. */
export interface PrintedPart {
  readonly start: number;
  readonly end: number;
  /** Absent for an action. */
  readonly block?: Block;
  readonly inputs: readonly Input[];
}

export function isAssumed(inputs: readonly Input[]): boolean {
  return inputs.some((input) => input.kind === "assumption");
}

/**
 * Follows which inputs each result of one render depends on. That tells which output is uncertain, and
 * which values are worth changing to reach other output.
 */
export class InputLog {
  /** For each block that was reached, what its tests depended on. */
  readonly guards = new Map<Block, Set<Input>>();
  /** Each call of `ternary`: the values that it chose between, and what the call depended on. */
  readonly ternaries: { readonly options: readonly Value[]; readonly inputs: readonly Input[] }[] = [];
  /** The output of each template and helper, with the parts of it that depend on an input. */
  readonly outputs: { readonly text: string; readonly parts: readonly PrintedPart[] }[] = [];
  /** The branches that were not run, where that rests on an assumption. */
  readonly skippedByAssumption = new Set<Branch>();
  /** What the blocks that are running depend on, outermost first. After an error, those that led to it. */
  readonly enclosing: (readonly Input[])[] = [];
  /** The values that were `required` although the chart doesn't declare them. */
  readonly undeclaredRequired = new Set<string>();
  /** Whether a map was changed on an assumption. Any later action of the template may show that. */
  changedByAssumption = false;
  readonly #entryInputs = new WeakMap<Dict, Map<string, readonly Input[]>>();
  readonly #reads = new Map<string, ValueRead>();
  readonly assumptions = new Map<string, Assumption>();
  #current = new Set<Input>();

  /** @param answers Assumptions to make in place of the usual ones. */
  constructor(
    private budget: Budget,
    private readonly answers: ReadonlyMap<string, boolean>,
  ) {}

  startTemplate(budget: Budget): void {
    this.budget = budget;
    this.#current = new Set();
    this.enclosing.length = 0;
    this.changedByAssumption = false;
  }

  /** Runs `compute` and returns what it consulted, which the enclosing computation then depends on too. */
  track(compute: () => Value): Tracked {
    const outer = this.#current;
    this.#current = new Set();
    const value = compute();
    const inputs = [...this.#current];
    this.#current = outer;
    this.dependOn(inputs);
    return { value, inputs };
  }

  /** What the current expression has consulted up to here. */
  currentInputs(): Input[] {
    this.budget.spend(this.#current.size >> 2);
    return [...this.#current];
  }

  dependOn(inputs: readonly Input[]): void {
    this.budget.spend(inputs.length >> 2);
    for (const input of inputs) this.#current.add(input);
  }

  /** An entry of a map. If it is one of the chart's scalars or empty collections, or could be, that is noted. */
  read(dict: Dict, key: string): Value {
    if (!dict.has(key) && dict.has(UNKNOWN)) return new Unknown([...(dict.path ?? []), key].join("."));
    this.dependOn(this.#entryInputs.get(dict)?.get(key) ?? []);
    const value = dict.get(key) ?? null;
    if ((value instanceof Dict || isList(value)) && truthOf(value)) return value;
    const path = dict.has(key) ? dict.sources.get(key)?.path : dict.path && [...dict.path, key];
    if (!path) return value;
    const id = path.join("\n");
    const read = this.#reads.get(id) ?? {
      kind: "value",
      path,
      value,
      declared: dict.sources.has(key),
      comparedWith: new Set(),
    };
    this.#reads.set(id, read);
    this.#current.add(read);
    return value;
  }

  /** Notes that the current expression changes a map in place, and which entry if only one. */
  noteChange(dict: Dict, key?: string): void {
    const inputs = [...this.currentInputs(), ...this.enclosing.flat()];
    this.budget.spend(inputs.length >> 2);
    this.changedByAssumption ||= isAssumed(inputs);
    if (key === undefined) return;
    this.#entryInputs.set(dict, (this.#entryInputs.get(dict) ?? new Map<string, Input[]>()).set(key, inputs));
  }

  /** Notes that these were compared, for each value in the current expression that may be among them. */
  noteComparison(operands: readonly Value[]): void {
    const texts = operands.flatMap((operand) => textOf(operand) ?? []);
    for (const input of this.#current) {
      this.budget.spend(texts.length);
      if (input.kind !== "value") continue;
      const own = input.value === null ? "" : textOf(input.value)?.toLowerCase();
      // An empty value usually reaches the comparison through `default`.
      if (own !== "" && !texts.some((text) => text.toLowerCase() === own)) continue;
      for (const text of texts) input.comparedWith.add(text);
    }
  }

  /** Like `noteComparison`, for a part that is sought in a text. Only the text is worth changing. */
  noteSearch(part: string, text: string): void {
    for (const input of this.currentInputs()) {
      if (input.kind === "value" && text !== "" && input.value === text) input.comparedWith.add(part);
    }
  }

  /** Notes that the current expression insists on a value. False if it read none that a user could give. */
  noteRequired(): boolean {
    const read = this.currentInputs().findLast((input) => input.kind === "value" && !truthOf(input.value));
    if (read?.kind === "value" && !read.declared) this.undeclaredRequired.add(read.path.join("."));
    return read !== undefined;
  }

  /** Answers a question about the cluster, the same way throughout the render. */
  assume(name: string, usually: boolean): boolean {
    const holds = this.answers.get(name) ?? usually;
    this.#note({ kind: "assumption", name, holds });
    return holds;
  }

  /** Notes that the result depends on a fact that we made up. */
  guess(name: string): void {
    this.#note({ kind: "assumption", name });
  }

  /** Go's truth. What is unknown counts as empty, as it does under `helm template`. */
  isTrue(value: Value): boolean {
    return truthOf(value) ?? this.assume(`${value instanceof Unknown ? value.name : "an unknown text"} holds`, false);
  }

  noteTernary(options: readonly Value[]): void {
    const inputs = this.currentInputs();
    if (inputs.length > 0) this.ternaries.push({ options, inputs });
  }

  noteGuard(block: Block, chosen: Branch | undefined, inputs: readonly Input[]): void {
    if (inputs.length === 0) return;
    this.budget.spend(block.branches.length >> 2);
    for (const branch of isAssumed(inputs) ? block.branches : []) {
      if (branch !== chosen) this.skippedByAssumption.add(branch);
      this.changedByAssumption ||= branch.changesMaps;
    }
    const all = this.guards.get(block) ?? new Set();
    for (const input of inputs) all.add(input);
    this.guards.set(block, all);
  }

  #note(fresh: Assumption): void {
    const assumption = this.assumptions.get(fresh.name) ?? fresh;
    this.assumptions.set(fresh.name, assumption);
    this.#current.add(assumption);
  }
}
