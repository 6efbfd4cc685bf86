import { code, plain } from "../../report/markdown-text.js";

/** Longer than any message of ours: only what a repository puts into one can pass it. */
const MAX_PROSE_LENGTH = 1500;
const MAX_NAME_LENGTH = 300;

/** The commit that links point into. */
export interface Commit {
  /** The repository's web address, if it is known. */
  readonly repositoryUrl: string | undefined;
  readonly sha: string;
}

export function bytes(text: string): number {
  return Buffer.byteLength(text);
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

/** Text that may quote the repository, made harmless and bounded. */
export function prose(text: string): string {
  return plain(clip(text, MAX_PROSE_LENGTH));
}

/** A name from the repository, as bounded code. */
export function name(text: string): string {
  return code(clip(text, MAX_NAME_LENGTH));
}

export function link({ repositoryUrl, sha }: Commit, { path, line }: { path: string; line?: number }): string {
  const label = name(line === undefined ? path : `${path}:${line}`);
  if (repositoryUrl === undefined || path.length > MAX_NAME_LENGTH) return label;
  const escaped = encodeURIComponent(path)
    .replaceAll("%2F", "/")
    .replace(/[()]/g, (bracket) => (bracket === "(" ? "%28" : "%29"));
  return `[${label}](${repositoryUrl}/blob/${sha}/${escaped}${line === undefined ? "" : `#L${line}`})`;
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

/** A block that opens on a click. Empty if it would hold nothing. */
export function folded(summary: string, ...parts: (string | false | undefined)[]): string {
  const content = paragraphs(...parts);
  return content && paragraphs(`<details><summary>${summary}</summary>`, content, "</details>");
}

/** As many whole items as fit, and then how many did not. */
export function listWithin(budget: number, items: readonly string[]): string {
  const omission = (amount: number) => `- … and ${amount} more, left out for lack of room.`;
  const shown: string[] = [];
  let room = budget - bytes(omission(items.length));
  for (const item of items) {
    room -= bytes(item) + 1;
    if (room < 0) return [...shown, omission(items.length - shown.length)].join("\n");
    shown.push(item);
  }
  return shown.join("\n");
}
