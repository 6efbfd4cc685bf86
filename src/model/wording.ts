// Phrases that rules and reports share.
import type { Location } from "./finding.js";
const MAX_LISTED = 7;

/** "a, b and c", or "a, b and 9 more" */
export function listed(words: readonly string[]): string {
  const shown =
    words.length > MAX_LISTED ? [...words.slice(0, MAX_LISTED - 1), `${words.length - MAX_LISTED + 1} more`] : words;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount} ${amount === 1 ? one : many}`;
}

export function spellLocation({ path, line }: Location): string {
  return `${path}:${line}`;
}

/** What code does with each verb, in the order of a reviewer's concern. */
export const VERB_PHRASES = {
  deletecollection: "deletes collections of",
  delete: "deletes",
  create: "creates",
  update: "updates",
  patch: "patches",
  get: "gets",
  list: "lists",
  watch: "watches",
};
