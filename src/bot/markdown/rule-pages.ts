import { micromark } from "micromark";
import { gfmTable, gfmTableHtml } from "micromark-extension-gfm-table";
import { rules } from "../../engine/index.js";
import { remember } from "../../model/index.js";
import { rulePage } from "../../report/rule-page.js";

export const RULES_PATH = "/rules/";

const STYLE = `body { font: 16px/1.5 system-ui, sans-serif; max-width: 50rem; margin: 2rem auto; padding: 0 1rem }
pre { overflow-x: auto; padding: 1rem; background: #8882; tab-size: 4 }
table { border-collapse: collapse } th, td { border: 1px solid #8886; padding: 0.3rem 0.6rem; text-align: left }`;
const RELATIVE_LINK = /\[([^\]]*)\]\((?!https?:)([^)]*)\)/g;

const pages = new Map<string, string>();

/** Undefined for a name that is no built-in rule. */
function pageOf(id: string): string | undefined {
  const rule = rules.find((rule) => rule.id === id);
  return rule && remember(pages, id, () => rulePage(rule));
}

/** The first paragraph under "Why" on a rule's page, as Markdown. */
export function whyOf(id: string): string | undefined {
  const paragraph = /^## Why\s+(.+)/m.exec(pageOf(id) ?? "")?.[1];
  // The list that a colon announces stays on the page.
  return paragraph?.replace(RELATIVE_LINK, "$1").replace(/:$/, ".");
}

/** @param publicUrl Where people reach the server. */
export function pageUrlOf(id: string, publicUrl: string | undefined): string | undefined {
  return publicUrl !== undefined && pageOf(id) !== undefined ? publicUrl + RULES_PATH + id : undefined;
}

export function htmlPageOf(id: string): string | undefined {
  // Of the files that a page links to, only other rules' pages are served.
  const page = pageOf(id)?.replace(RELATIVE_LINK, (_link, text: string, target: string) => {
    const [, rule] = /^((?:\.\.\/[\w-]+\/)?[\w-]+)\.md(?:#|$)/.exec(target) ?? [];
    return rule ? `[${text}](${rule})` : text;
  });
  if (page === undefined) return undefined;
  return [
    '<!doctype html><html lang="en"><meta charset="utf-8">',
    '<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">',
    `<title>${id} · ctrlvet</title><style>${STYLE}</style>`,
    micromark(page, { extensions: [gfmTable()], htmlExtensions: [gfmTableHtml()] }),
  ].join("\n");
}
