import { UNKNOWN } from "../../model/index.js";

const ONLY_UNKNOWN = new RegExp(`^ *${UNKNOWN}[${UNKNOWN} ]*$`);

interface LineShape {
  readonly indent: number;
  readonly isItem: boolean;
}

/**
 * A template can leave an unknown on a line of its own, among entries or items. That is not YAML, so
 * this makes it an unknown entry or item, whichever its neighbours are. Lines keep their numbers.
 */
export function shapeUnknownLines(text: string): string {
  if (!text.includes(UNKNOWN) || !new RegExp(ONLY_UNKNOWN, "m").test(text)) return text;
  const lines = text.split("\n");
  const above = siblings(lines, true);
  const below = siblings(lines.toReversed(), false).reverse();
  return lines
    .map((line, index) => {
      if (!ONLY_UNKNOWN.test(line)) return line;
      const indent = " ".repeat(line.indexOf(UNKNOWN));
      // With no neighbours it is a whole value, of any shape.
      if (!above[index] && !below[index]) return line;
      const isItem = above[index]?.isItem === true || below[index]?.isItem === true;
      return isItem ? `${indent}- ${UNKNOWN}` : `${indent}${UNKNOWN}: ${UNKNOWN}`;
    })
    .join("\n");
}

/** For each unknown line, the nearest earlier line of its own collection. */
function siblings(lines: readonly string[], downwards: boolean): (LineShape | undefined)[] {
  const open: LineShape[] = [];
  return lines.map((line) => {
    const indent = line.search(/\S/);
    if (indent === -1 || line[indent] === "#") return undefined;
    while ((open.at(-1)?.indent ?? -1) > indent) open.pop();
    const sibling = open.at(-1)?.indent === indent ? open.at(-1) : undefined;
    if (ONLY_UNKNOWN.test(line)) return sibling;
    if (sibling) open.pop();
    const isItem = /^-( |$)/.test(line.slice(indent, indent + 2));
    open.push({ indent, isItem });
    // What follows a dash starts a collection of its own.
    if (isItem && downwards) open.push({ indent: indent + 2, isItem: line.startsWith("- ", indent + 2) });
    return undefined;
  });
}
