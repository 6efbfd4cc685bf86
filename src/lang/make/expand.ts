import type { Budget } from "../../model/index.js";
import { outputOf } from "../shell/output.js";
import { isKnown, unknown } from "../shell/unknown.js";
import { concatenate, either, joinTexts, scalar, type Values } from "../shell/values.js";
import type { Variables } from "../shell/variables.js";
import { patsubst, TEXT_FUNCTIONS, wordsOf } from "./functions.js";
import { unfolded } from "./parse.js";
import { referenceEnd, splitOutsideReferences } from "./references.js";

/** Expands make's references. Its variables hold unexpanded text, and each result is a scalar. */
export class Expansion {
  readonly #expanding = new Set<string>();

  constructor(
    readonly variables: Variables,
    readonly budget: Budget,
  ) {}

  expand(text: string): Values {
    return this.budget.nested(() => {
      this.budget.spendOnText(text.length);
      let result = scalar("");
      let offset = 0;
      for (let start = text.indexOf("$"); start !== -1; start = text.indexOf("$", offset)) {
        const literal = text.slice(offset, start);
        offset = referenceEnd(text, start);
        const reference = text.slice(start, offset);
        // Continuations are kept, after the value, so that a recipe's later words keep their lines.
        const breaks = "\\\n".repeat(reference.split("\\\n").length - 1);
        const value = this.#reference(unfolded(reference)) ?? scalar(unknown(reference));
        result = joinTexts(result, value, this.budget, (head, tail) => head + literal + tail + breaks);
      }
      return result.map(([head = ""]) => [head + text.slice(offset)]);
    });
  }

  /** Stores a value that must not be expanded again. */
  setExpanded(name: string, values: Values): void {
    this.variables.set(name, escaped(values));
  }

  valueOf(name: string): Values | undefined {
    const held = this.variables.get(name);
    if (!held || this.#expanding.has(name)) return undefined;
    this.#expanding.add(name);
    try {
      return either(...held.map(([text = ""]) => this.expand(text)));
    } finally {
      this.#expanding.delete(name);
    }
  }

  #reference(reference: string): Values | undefined {
    if (reference === "$$") return scalar("$");
    const body = reference.length === 2 ? reference.slice(1) : reference.slice(2, -1);
    const [, name, args] = /^([a-z-]+)\s+(.*)$/s.exec(body) ?? [];
    if (name !== undefined && args !== undefined) return this.#apply(name, splitOutsideReferences(args, ","));

    const [variable = "", substitution] = splitOutsideReferences(body, ":");
    const values = this.expand(variable).map(([each = ""]) => this.valueOf(each));
    if (!values.every((value) => value !== undefined)) return undefined;
    if (substitution === undefined) return either(...values);
    return joinTexts(either(...values), this.expand(substitution), this.budget, (text, rule) => {
      const [from = "", ...rest] = rule.split("=");
      const stem = from.includes("%") ? "" : "%";
      this.budget.spendOnText(text.length * rule.length);
      return patsubst(stem + from, stem + rest.join("="), text);
    });
  }

  #apply(name: string, args: readonly string[]): Values | undefined {
    const [first = "", second = "", ...rest] = args;
    switch (name) {
      case "if":
        return either(
          ...this.expand(first).flatMap(([condition = ""]) => {
            const arms = !isKnown(condition) ? [second, rest.join(",")] : [condition.trim() ? second : rest.join(",")];
            return arms.map((arm) => this.expand(arm));
          }),
        );
      case "foreach":
        return either(...this.expand(second).map(([list = ""]) => this.#forEach(first.trim(), list, rest.join(","))));
      case "call":
        return this.#with(
          // An argument that is left out is empty.
          Array.from({ length: Math.max(9, args.length) }, (_, index) => [
            String(index + 1),
            this.expand(args[index + 1] ?? ""),
          ]),
          () => this.valueOf(first.trim()),
        );
      case "eval": {
        // What it assigns is not followed, so that variable is unknown from here on.
        const assigned = /^\s*([\w.-]+)\s*[:+?]*=/.exec(first)?.[1];
        if (assigned) this.variables.set(assigned, scalar(unknown(`$(${assigned})`)));
        return scalar("");
      }
      case "shell":
        return this.#each([args.join(",")], (command) => {
          const folder = this.variables.get("CURDIR")?.[0]?.[0];
          return /[|;&<>`$*]/.test(command) ? undefined : outputOf(wordsOf(command.replace(/["']/g, "")), folder);
        });
      default: {
        const compute = TEXT_FUNCTIONS.get(name);
        if (!compute || args.length < compute.length) return undefined;
        // The last argument takes any further commas.
        const last = Math.max(0, compute.length - 1);
        return this.#each([...args.slice(0, last), args.slice(last).join(",")], compute);
      }
    }
  }

  #each(args: readonly string[], compute: (...args: string[]) => string | undefined): Values | undefined {
    const results = args
      .reduce<Values>((lists, text) => concatenate(lists, this.expand(text)), [[]])
      .map((texts) => {
        // A function may repeat one argument for every word of another.
        this.budget.spendOnText((texts.at(-1)?.length ?? 0) * (1 + texts.slice(0, -1).join("").length / 2));
        return compute(...texts);
      });
    return results.every((text) => text !== undefined) ? either(results.map((text) => [text])) : undefined;
  }

  #forEach(name: string, list: string, body: string): Values {
    let result = scalar("");
    for (const word of wordsOf(list)) {
      const item = this.#with([[name, scalar(word)]], () => this.expand(body));
      result = joinTexts(result, item ?? [], this.budget, (head, tail) => (head === "" ? tail : `${head} ${tail}`));
    }
    return result;
  }

  #with(bindings: readonly (readonly [string, Values])[], expand: () => Values | undefined): Values | undefined {
    return this.variables.isolated(() => {
      for (const [name, values] of bindings) this.setExpanded(name, values);
      return expand();
    });
  }
}

function escaped(values: Values): Values {
  return values.map(([text = ""]) => [text.replaceAll("$", "$$$$")]);
}
