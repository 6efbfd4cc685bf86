import { distance } from "fastest-levenshtein";

const MAX_TYPED_LENGTH = 100;

/** A sentence, with a leading space, that names the nearest valid spelling. Empty if none is near. */
export function didYouMean(typed: string, valid: readonly string[]): string {
  const word = typed.slice(0, MAX_TYPED_LENGTH).toLowerCase();
  const scored = valid.map((name) => ({ name, edits: distance(word, name.toLowerCase()) }));
  const near = scored.filter(({ name, edits }) => edits <= allowedEdits(word) || isShortFor(word, name.toLowerCase()));
  const [nearest] = near.sort((a, b) => a.edits - b.edits);
  return nearest ? ` Did you mean ${nearest.name}?` : "";
}

/** Two swapped letters count as two edits. In a word as short as `on`, two edits make any other. */
function allowedEdits(word: string): number {
  return word.length < 4 ? 1 : Math.max(2, Math.floor(word.length / 5));
}

/** `warn` is short for `warning`, and `no-allowlist` for `prune/no-allowlist`. */
function isShortFor(word: string, name: string): boolean {
  return word.length >= 3 && (name.startsWith(word) || name.endsWith(`/${word}`));
}
