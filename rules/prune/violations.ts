// What the prune rules share in reporting.
import {
  testRoleOf,
  type Fix,
  type PruneSite,
  type Severity,
  type Violation,
  type SourceText,
} from "../../src/model/index.js";

const EXAMPLE = /(^|\/)examples\//;

/** A warning in tests and examples, whose clusters hold nothing worth keeping, and an error elsewhere. */
export function errorOutsideTests({ at }: PruneSite): Severity {
  return testRoleOf(at.path) || EXAMPLE.test(at.path) ? "warning" : "error";
}

/** Locates a fault in one word: at the command that gets it, or in code and manifests at the word's own line. */
export function locatedAtWord(
  site: PruneSite,
  word: SourceText,
): Pick<Violation, "key" | "subject" | "at" | "related"> {
  const { subject, at, form } = site;
  const isInSameFile = word.at.path === at.path;
  if (form !== "command" && isInSameFile)
    return { key: word.text, subject, at: { ...word.at, statementLine: at.line } };
  const related =
    isInSameFile && word.at.line === at.line ? [] : [{ at: word.at, note: `${word.text} is written here` }];
  return { key: word.text, subject, at, related };
}

export function replacementFix(words: readonly SourceText[], texts: readonly string[] | undefined): Fix | undefined {
  if (!texts) return undefined;
  const edits = words.flatMap((word) => word.replace?.(texts) ?? []);
  return { description: `Replace ${words[0]?.text} with ${texts.join(" and ")}`, edits };
}

/** What a site deletes of one kind. */
export function describeDeletions({ scope }: PruneSite, kind: string): string {
  const isAll = scope.by.includes("all");
  const which = scope.selector
    ? `any ${kind} labelled ${scope.selector}`
    : isAll
      ? `anyone's ${kind}`
      : `any selected ${kind}`;
  return `${which} that was applied earlier and is left out now`;
}
