import { LRUCache } from "lru-cache";
import { fromMarkdown } from "mdast-util-from-markdown";

/** The Markdown of a comment, a review or a description. */
interface Body {
  /** The text with each line that starts in code, in an HTML comment or in an HTML quote indented by one space. */
  readonly prose: string;
  /** The code blocks outside HTML comments and HTML quotes. */
  readonly codeBlocks: readonly { readonly language: string; readonly text: string }[];
}

interface Range {
  readonly start: number;
  readonly end: number;
}

/**
 * Anyone can write a comment, and the server parses it. Links, emphasis and nested lists or quotes take quadratic
 * time, and a line in a list or a quote never starts with a slash. HTML is off so that `<details>` hides no fence.
 */
const DISABLED = [
  ...["attention", "autolink", "definition", "labelEnd", "labelStartImage", "labelStartLink"],
  ...["blockQuote", "list", "headingAtx", "setextUnderline", "thematicBreak", "htmlFlow", "htmlText"],
];
/** The bullet before a fence that opens a list item. Without it, the item's closing fence would open a block. */
const BULLET_BEFORE_FENCE = /^ *(?:[-*+]|\d+[.)])(?= +(?:```|~~~))/gm;
const QUOTED_HTML = /<!--[^]*?(?:-->|$)|<(pre|blockquote)[\s>][^]*?(?:<\/\1>|$)/gi;

/** Every job reads a pull request's comments again, and the longest that GitHub allows can take a second to parse. */
const parsed = new LRUCache<string, Body>({
  maxSize: 8 * 1024 * 1024,
  sizeCalculation: (_parsed, body) => body.length + 100,
  memoMethod: parse,
});

export function parseBody(body: string): Body {
  return parsed.memo(body);
}

function parse(body: string): Body {
  const text = body.replace(BULLET_BEFORE_FENCE, (bullet) => " ".repeat(bullet.length));
  // Without indented code, a fence counts at any depth, as it does in a nested list.
  const root = fromMarkdown(text, { extensions: [{ disable: { null: [...DISABLED, "codeIndented"] } }] });
  const code = root.children
    .flatMap((block): typeof root.children => (block.type === "paragraph" ? block.children : [block]))
    .filter((node) => node.type === "code" || node.type === "inlineCode")
    .map((node) => ({ node, start: node.position?.start.offset ?? 0, end: node.position?.end.offset ?? 0 }));

  const outsideCode = replaceRanges(text, code, (part) => " ".repeat(part.length));
  const html = [...outsideCode.matchAll(QUOTED_HTML)].map(({ 0: part, index }) => ({
    start: index,
    end: index + part.length,
  }));
  const visibleCode = code.filter(({ start }) => !html.some((range) => range.start <= start && start < range.end));
  const hidden = [...html, ...visibleCode].sort((a, b) => a.start - b.start);
  return {
    prose: replaceRanges(text, hidden, (part) => part.replace(/\r\n?|\n/g, "$& ")),
    codeBlocks: visibleCode.flatMap(({ node }) =>
      node.type === "code" ? [{ language: node.lang ?? "", text: node.value }] : [],
    ),
  };
}

/** @param ranges In order, and without overlaps. */
function replaceRanges(text: string, ranges: readonly Range[], replace: (part: string) => string): string {
  let result = "";
  let done = 0;
  for (const { start, end } of ranges) {
    result += text.slice(done, start) + replace(text.slice(start, end));
    done = end;
  }
  return result + text.slice(done);
}
