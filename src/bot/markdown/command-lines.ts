import { parseBody } from "./body.js";

/** A line that starts with `/name`. */
export interface CommandLine {
  /** In lower case, without the slash. */
  readonly name: string;
  /** The rest of the line, trimmed. */
  readonly text: string;
}

const COMMAND = /^\/([a-z][\w-]*)(?:\s+(.*))?$/is;

/** A cheap test that every body with a command passes. */
export function hasSlashLine(body: string): boolean {
  return /^\/[a-z]/im.test(body);
}

/** The commands in a comment. One in a quote, in code or in an HTML comment is a mention, and is left out. */
export function commandLines(body: string): CommandLine[] {
  if (!hasSlashLine(body)) return [];
  return parseBody(body)
    .prose.split(/\r\n?|\n/)
    .flatMap((line) => {
      const [, name, text = ""] = COMMAND.exec(line) ?? [];
      return name ? [{ name: name.toLowerCase(), text: text.trim() }] : [];
    });
}
