const SHOWN_AT_EACH_END = 2;

/** A long path of calls matters most where it starts and where it ends, so a report may fold its middle. */
export function splitEvidence<Item>(items: readonly Item[]): { start: Item[]; middle: Item[]; end: Item[] } {
  // Folding a single item would save no line.
  if (items.length <= 2 * SHOWN_AT_EACH_END + 1) return { start: [...items], middle: [], end: [] };
  return {
    start: items.slice(0, SHOWN_AT_EACH_END),
    middle: items.slice(SHOWN_AT_EACH_END, -SHOWN_AT_EACH_END),
    end: items.slice(-SHOWN_AT_EACH_END),
  };
}
