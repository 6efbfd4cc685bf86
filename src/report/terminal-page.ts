import { styleText } from "node:util";
import type { List, Nodes, Table } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmTableFromMarkdown } from "mdast-util-gfm-table";
import { gfmTable } from "micromark-extension-gfm-table";
import wrapAnsi from "wrap-ansi";

interface Layout {
  readonly width: number;
  readonly colour: boolean;
}

type Style = Parameters<typeof styleText>[0];

/** One of our own Markdown pages as wrapped text, with no fences, link targets or table rules. */
export function renderForTerminal(markdown: string, layout: Layout): string {
  const root = fromMarkdown(markdown, { extensions: [gfmTable()], mdastExtensions: [gfmTableFromMarkdown()] });
  return `${root.children.map((node) => block(node, layout)).join("\n\n")}\n`;
}

function block(node: Nodes, layout: Layout): string {
  switch (node.type) {
    case "heading":
      return paint(["bold", "cyan"], `${"#".repeat(node.depth)} ${inline(node, layout)}`, layout);
    case "code": {
      const path = /title="(.+)"/.exec(node.meta ?? "")?.[1];
      const caption = path === undefined ? "" : `  ${paint("dim", `${path}:`, layout)}\n`;
      return caption + indent(node.value.replaceAll("\t", "    "), "    ");
    }
    case "list":
      return list(node, layout);
    case "table":
      return table(node, layout);
    default:
      return wrapAnsi(inline(node, layout), layout.width);
  }
}

function list({ children, ordered }: List, layout: Layout): string {
  const items = children.map((item, index) => {
    const marker = ordered ? `${index + 1}. ` : "- ";
    const inner = { ...layout, width: layout.width - marker.length };
    return hang(marker, item.children.map((child) => block(child, inner)).join("\n"));
  });
  return items.join("\n");
}

/** Cells hold whole sentences, too wide for columns. Each row becomes an item, with its other cells below it. */
function table({ children }: Table, layout: Layout): string {
  const [headings = [], ...rows] = children.map((row) => row.children.map((cell) => inline(cell, layout)));
  const wrapped = (marker: string, text: string) => hang(marker, wrapAnsi(text, layout.width - marker.length));
  const lines = rows.flatMap(([first = "", ...others]) => [
    wrapped("- ", first),
    ...others.flatMap((cell, index) =>
      cell === "" ? [] : [wrapped("    ", `${paint("dim", `${headings[index + 1]}:`, layout)} ${cell}`)],
    ),
  ]);
  return [paint("dim", `${headings[0]}:`, layout), ...lines].join("\n");
}

function inline(node: Nodes, layout: Layout): string {
  if (node.type === "inlineCode") return layout.colour ? paint("yellow", node.value, layout) : `\`${node.value}\``;
  if ("value" in node) return node.value.replaceAll("\n", " ");
  if (!("children" in node)) return "";

  const text = node.children.map((child) => inline(child, layout)).join("");
  if (node.type === "strong") return paint("bold", text, layout);
  if (node.type === "emphasis") return paint("italic", text, layout);
  // A relative link leads into the manual, which is not installed.
  return node.type === "link" && URL.canParse(node.url) && node.url !== text ? `${text} (${node.url})` : text;
}

function paint(style: Style, text: string, { colour }: Layout): string {
  return colour ? styleText(style, text, { validateStream: false }) : text;
}

function indent(text: string, margin: string): string {
  return text.replace(/^(?=.)/gm, margin);
}

function hang(marker: string, text: string): string {
  return marker + indent(text, " ".repeat(marker.length)).slice(marker.length);
}
