// Phrases that rules and reports share.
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
