import type { CheckResult, Pull } from "../../github/index.js";
import { code } from "../../report/markdown-text.js";
import { count } from "../../model/index.js";
import { clip, listWithin, name, paragraphs, prose } from "../markdown/text.js";
import type { Command, Decision, CheckedCommand } from "./decision/index.js";

/** Three lists and the record share the summary's 65,535 bytes. */
const LIST_BYTES = 12_000;
const MAX_NAMES = 15;
const MAX_PATHS = 3;
const RELEASE_NOTES = {
  missing: `Needs a ${code("release-note")} code block in the description, or ${code("/release-note-none")}.`,
  none: "No release note is needed.",
  given: "It has a release note.",
  "action-required": "It has a release note, which asks users to act.",
};

/** @param blockers Other pull requests with this head that don't pass, and so keep the shared check from passing. */
export function renderApproval(pull: Pull, decision: Decision, blockers: readonly number[]): CheckResult {
  const missing = [
    !decision.isApproved && "needs approval",
    decision.lgtmBy.length === 0 && "needs lgtm",
    decision.heldBy.length > 0 && "on hold",
    decision.isWip && "work in progress",
    decision.releaseNote === "missing" && "needs a release note",
    blockers.length > 0 && "shares its head with a pull request that is not ready",
  ].filter((part) => part !== false);
  const title = missing.join(", ") || "approved, with lgtm";
  return {
    conclusion: missing.length === 0 ? "success" : "failure",
    title: title.charAt(0).toUpperCase() + title.slice(1),
    summary: paragraphs(
      `Approval of #${pull.number}, by the OWNERS files of ${name(pull.baseRef)}:`,
      stateOf(pull, decision, blockers).join("\n"),
      section("Files", fileGroupItems(decision)),
      section("Discounted commands", refusedItems(decision)),
      section(
        "Problems in OWNERS files",
        decision.skipped.map(({ path, reason }) => `- ${name(path)} ${prose(reason)}`),
      ),
      `A push drops ${code("lgtm")}. Approvals, holds and ${code("ok-to-test")} stay.`,
    ),
    annotations: [],
  };
}

export function renderCouldNotRun(cause: string): CheckResult {
  const summary = `The approval could not be worked out: ${prose(cause)}`;
  return { conclusion: "failure", title: "Could not run", summary, annotations: [] };
}

/** A command as it was typed, without any prose after it. */
export function describeCommand({ name: command, cancels, text, isImplied }: Command): string {
  if (isImplied) return "The approving review";
  if (command === "area") return code(clip(`/${cancels ? "remove-" : ""}area ${text}`.trim(), 100));
  return code(clip(`/${command} ${command === "test" ? text : cancels ? "cancel" : ""}`.trim(), 100));
}

function stateOf(pull: Pull, decision: Decision, blockers: readonly number[]): string[] {
  const { isApproved, fileGroups, lgtmBy, heldBy, isWip, testing, releaseNote } = decision;
  const item = (isMet: boolean, text: string) => `- [${isMet ? "x" : " "}] ${text}`;
  const unapproved =
    fileGroups.length === 0
      ? "The pull request changes no file, so there is nothing to approve."
      : `Needs ${code("/approve")}, or an approving review, from an approver of each group of files below.`;
  const wip = pull.isDraft ? "It is a draft." : "Its title starts with WIP.";
  return [
    item(isApproved, isApproved ? "Every file is approved." : unapproved),
    lgtmBy.length > 0
      ? item(true, `${code("lgtm")} from ${names(lgtmBy)}.`)
      : item(false, `Needs ${code("/lgtm")} for this commit, from a collaborator other than the author.`),
    heldBy.length > 0 && item(false, `Held by ${names(heldBy)}. ${code("/hold cancel")} lifts the hold.`),
    isWip && item(false, `Work in progress. ${wip}`),
    releaseNote !== undefined && item(releaseNote !== "missing", RELEASE_NOTES[releaseNote]),
    ...blockers.map((number) => item(false, `#${number} has the same head, so shares this check, and is not ready.`)),
    testing === "needs-ok-to-test" && `\nThe author is no collaborator. ${code("/ok-to-test")} starts the tests.`,
  ].filter((line) => line !== false);
}

function fileGroupItems({ fileGroups }: Decision): string[] {
  const openFirst = fileGroups.toSorted((a, b) => Math.sign(a.approvedBy.length) - Math.sign(b.approvedBy.length));
  return openFirst.map(({ ownersFile, paths, approvers, approvedBy }) => {
    const files = `${count(paths.length, "file")} (${names(paths, MAX_PATHS)})`;
    if (!ownersFile) return `- **No OWNERS file names an approver** for ${files}, so nobody can approve.`;
    return approvedBy.length > 0
      ? `- ${name(ownersFile)}, for ${files}: approved by ${names(approvedBy)}.`
      : `- ${name(ownersFile)}, for ${files}: **needs one of** ${names([...approvers])}.`;
  });
}

/** The latest first. One that its author has since repeated with success is no longer news. */
function refusedItems({ commands }: Decision): string[] {
  const latest = new Map<string, CheckedCommand>();
  for (const checked of commands.toReversed()) {
    const key = `${checked.statement.author} ${checked.command.name}`;
    if (!latest.has(key)) latest.set(key, checked);
  }
  return [...latest.values()].flatMap(({ statement, command, refusal }) =>
    refusal ? [`- ${describeCommand(command)} by ${name(statement.author)}: ${refusal}.`] : [],
  );
}

function section(heading: string, items: readonly string[]): string | false {
  return items.length > 0 && `### ${heading}\n\n${listWithin(LIST_BYTES, items)}`;
}

/** As code, so that the check mentions nobody. */
export function names(all: readonly string[], most = MAX_NAMES): string {
  const shown = all.slice(0, most).map(name).join(", ");
  return all.length > most ? `${shown} and ${all.length - most} more` : shown;
}
