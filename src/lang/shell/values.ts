import type { Budget } from "../../model/index.js";
import { override, unknown } from "./unknown.js";

/** A scalar is a list of one word. */
export type Words = readonly string[];

/** Everything that a variable, a word or a command line may be, depending on the branches taken. */
export type Values = readonly Words[];

const MAX_ALTERNATIVES = 32;

export function scalar(text: string): Values {
  return [[text]];
}

export function either(...values: readonly Values[]): Values {
  const all = values.flat();
  if (all.length <= 1) return all;
  const distinct = [...new Map(all.map((words) => [words.join("\0"), words])).values()];
  return distinct.length > MAX_ALTERNATIVES ? representatives(distinct) : distinct;
}

/** Every way to take one alternative from each side. */
export function combine(left: Values, right: Values, join: (left: Words, right: Words) => Words): Values {
  return either(left.flatMap((first) => right.map((second) => join(first, second))));
}

export function concatenate(left: Values, right: Values): Values {
  return combine(left, right, (first, second) => [...first, ...second]);
}

/** Every way to join two scalars into one. */
export function joinTexts(
  left: Values,
  right: Values,
  budget: Budget,
  join = (head: string, tail: string) => head + tail,
): Values {
  return combine(left, right, ([head = ""], [tail = ""]) => {
    budget.spendOnText(head.length + tail.length);
    return [join(head, tail)];
  });
}

/** A default that the environment may replace. An empty one exists only to be replaced, so it tells nothing. */
export function overridable(name: string, defaults: Values): Values {
  const isEmpty = defaults.every((words) => words.join("").trim() === "");
  return isEmpty ? scalar(unknown(name)) : either(defaults, scalar(override(name)));
}

/**
 * Ten optional flags make a thousand command lines. The shortest, and enough of the longest to show every
 * word, still tell which flags are possible and which are optional.
 */
function representatives(values: Values): Values {
  const [shortest = [], ...others] = values.toSorted((a, b) => a.join(" ").length - b.join(" ").length);
  const kept = [shortest];
  const seen = new Set<string>();
  for (const words of others.reverse()) {
    const before = seen.size;
    for (const token of words.join(" ").split(/\s+/)) seen.add(token);
    if (seen.size > before) kept.push(words);
  }
  if (kept.length <= MAX_ALTERNATIVES) return kept;
  return [...kept.slice(0, MAX_ALTERNATIVES - 1), [...shortest, unknown("one of many values")]];
}
