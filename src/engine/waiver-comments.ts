import { families, rules } from "../../rules/index.js";
import { perFile, type Rule, type SourceFile } from "../model/index.js";
import { didYouMean } from "./spelling.js";

/** `ctrlvet:ignore RULE[,RULE]... REASON`, well formed or not. */
export interface WaiverComment {
  readonly line: number;
  readonly rules: readonly string[];
  readonly reason: string;
  /** The marker stands in the middle of a comment and no rule follows it, so this may be prose about waivers. */
  readonly mayBeProse: boolean;
}

const MARKER = "ctrlvet:ignore";
export const COMMENT_LINE = /^\s*(@?#|\/\/|\/\*|\*|\{\{-?\s*\/\*)/;
/** Text up to the opener of a trailing comment, stepping over quoted strings. */
const UP_TO_COMMENT = /^(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^"'])*?(?:(?<=\s)#|(?<!:)\/\/|\/\*)/;
const COMMENT_OPENER = /[#/*]$/;
const COMMENT_CLOSER = /\*\/.*$/;
/** Bounds the search for a comment's opener in a minified file. */
const MAX_CHARACTERS_BEFORE = 2000;

const commentsByLine = perFile((file) => {
  const comments = file.text.split("\n").flatMap((text, index) => parseComment(text, index + 1) ?? []);
  return new Map(comments.map((comment) => [comment.line, comment]));
});
const NONE: ReadonlyMap<number, WaiverComment> = new Map();

/** A file's waiver comments, by line. */
export function waiverCommentsIn(file: SourceFile | undefined): ReadonlyMap<number, WaiverComment> {
  return file?.mentions(MARKER) ? commentsByLine(file) : NONE;
}

/** Why a comment can waive nothing, wherever it stands. */
export function mistakeIn(comment: WaiverComment, suggestedRule = "RULE"): string | undefined {
  if (comment.rules.length === 0) return `it names no rule. Write: ${MARKER} ${suggestedRule} REASON`;

  // Which house rules there are depends on the config.
  const unknown = unknownRuleIn({ rules: comment.rules.filter((name) => !name.startsWith("house/")) }, rules);
  if (unknown !== undefined) return unknown;

  const hasReason = /[\p{L}\p{N}]/u.test(comment.reason);
  return hasReason ? undefined : `it gives no reason. Write: ${MARKER} ${comment.rules.join(",")} REASON`;
}

export function unknownRuleIn(comment: Pick<WaiverComment, "rules">, known: readonly Rule[]): string | undefined {
  const ids = known.map(({ id }): string => id);
  const unknown = comment.rules.find((name) => !ids.includes(name));
  return unknown === undefined ? undefined : `${unknown} is not a rule.${didYouMean(unknown, ids)}`;
}

function parseComment(text: string, line: number): WaiverComment | undefined {
  const start = text.lastIndexOf(MARKER);
  if (start === -1) return undefined;
  const before = text.slice(Math.max(0, start - MAX_CHARACTERS_BEFORE), start);
  if (!COMMENT_LINE.test(before) && !UP_TO_COMMENT.test(before)) return undefined;

  const rest = text.slice(start + MARKER.length).replace(COMMENT_CLOSER, "");
  if (/^\S/.test(rest)) return undefined;
  const words = rest.trim().split(/\s+/);
  let listLength = 1;
  while (continuesList(words[listLength - 1], words[listLength])) listLength++;

  const list = words.slice(0, listLength).join("").replace(/:$/, "");
  const reason = words.slice(listLength).join(" ");
  return {
    line,
    rules: [...new Set(list.split(",").filter((name) => name !== ""))],
    reason: reason.replace(/^(--|[-–—:]) /, ""),
    mayBeProse: !list.includes("/") && !COMMENT_OPENER.test(before.trimEnd()),
  };
}

/** A comma and a space may lead to another rule, but also to a reason such as `hack/deploy.sh is for tests`. */
function continuesList(previous = "", word = ""): boolean {
  return previous.endsWith(",") && [...families, { name: "house" }].some(({ name }) => word.startsWith(`${name}/`));
}
