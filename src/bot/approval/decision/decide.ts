import type { Skipped } from "../../../model/index.js";
import { type ApprovalFacts, isCollaborator } from "./facts.js";
import { isGrant, refusalOf, type GivenCommand } from "./refusals.js";
import type { OwnedFiles } from "./ownership.js";
import { releaseNoteIn, type ReleaseNote } from "./release-note.js";
import { type CommandName, commandsOf, isPersistent } from "./statement.js";

/** Prow's test. A title of just "WIP" doesn't pass it. */
const WIP_TITLE = /^\W?WIP\W/i;

export interface CheckedCommand extends GivenCommand {
  /** Why the command doesn't count, as a Markdown clause. */
  readonly refusal?: string;
}

export interface Decision {
  readonly passes: boolean;
  readonly isApproved: boolean;
  readonly fileGroups: readonly (OwnedFiles & { readonly approvedBy: readonly string[] })[];
  readonly lgtmBy: readonly string[];
  readonly heldBy: readonly string[];
  readonly isWip: boolean;
  readonly testing: "trusted-author" | "ok-to-test" | "needs-ok-to-test";
  /** Undefined where release notes are off. */
  readonly releaseNote: ReleaseNote | undefined;
  /** One for each command, oldest first. */
  readonly commands: readonly CheckedCommand[];
  /** The grants that were cancelled. Editing or deleting the cancellation must not bring one back. */
  readonly withdrawn: readonly string[];
  readonly skipped: readonly Skipped[];
}

export function decide(facts: ApprovalFacts): Decision {
  const { author, ownership } = facts;
  const { commands, active, withdrawn } = replay(facts);
  const authorsOf = (name: CommandName) => [
    ...new Set(active.filter(({ command }) => command.name === name).map(({ statement }) => statement.author)),
  ];

  // An author approves the files that they own, until they say otherwise.
  const abstains = commands.some(
    ({ statement, command }) => statement.author === author && command.name === "approve" && command.cancels,
  );
  const approvers = new Set([...(isCollaborator(author, facts) && !abstains ? [author] : []), ...authorsOf("approve")]);
  const fileGroups = ownership.fileGroups.map((group) => ({
    ...group,
    approvedBy: [...approvers].filter((login) => group.approvers.has(login)),
  }));

  const isApproved = fileGroups.length > 0 && fileGroups.every(({ approvedBy }) => approvedBy.length > 0);
  const lgtmBy = authorsOf("lgtm");
  const heldBy = authorsOf("hold");
  const isWip = facts.isDraft || WIP_TITLE.test(facts.title);
  const untested = isCollaborator(author, facts) ? "trusted-author" : "needs-ok-to-test";
  const written = facts.needsReleaseNote ? releaseNoteIn(facts.description) : undefined;
  const releaseNote = written === "missing" && authorsOf("release-note-none").length > 0 ? "none" : written;
  return {
    passes: isApproved && lgtmBy.length > 0 && heldBy.length === 0 && !isWip && releaseNote !== "missing",
    isApproved,
    fileGroups,
    lgtmBy,
    heldBy,
    isWip,
    testing: authorsOf("ok-to-test").length > 0 ? "ok-to-test" : untested,
    releaseNote,
    commands,
    withdrawn,
    skipped: ownership.skipped,
  };
}

/** Checks each command in order, and keeps those that nothing has cancelled since. */
function replay(facts: ApprovalFacts) {
  const commands: CheckedCommand[] = [];
  const active = new Set<CheckedCommand>();
  const withdrawn = new Set(facts.withdrawn);
  let isTrusted = isCollaborator(facts.author, facts);

  for (const statement of facts.statements) {
    for (const command of commandsOf(statement)) {
      if (command.name === "release-note-none" && !facts.needsReleaseNote) continue;
      const checked = { statement, command, refusal: refusalOf({ statement, command }, facts, isTrusted) };
      commands.push(checked);
      if (checked.refusal || !isPersistent(command)) continue;
      if (command.name === "ok-to-test") isTrusted = !command.cancels || isCollaborator(facts.author, facts);
      if (!command.cancels) active.add(checked);
      for (const earlier of command.cancels ? active : []) {
        if (!cancels(checked, earlier)) continue;
        active.delete(earlier);
        if (isGrant(earlier.command) && earlier.statement !== statement) withdrawn.add(keyOf(earlier));
      }
    }
  }

  const revived = new Set([...active].filter((checked) => withdrawn.has(keyOf(checked))));
  const refusal = "it was cancelled, in a comment that has since been edited or deleted";
  return {
    commands: commands.map((checked) => (revived.has(checked) ? { ...checked, refusal } : checked)),
    active: [...active].filter((checked) => !revived.has(checked)),
    withdrawn: [...withdrawn],
  };
}

/** An approval is its author's own. The others are shared, so anyone's cancellation ends them all. */
function cancels({ statement, command }: GivenCommand, earlier: GivenCommand): boolean {
  return (
    command.name === earlier.command.name &&
    (command.name !== "approve" || statement.author === earlier.statement.author)
  );
}

function keyOf({ statement, command }: GivenCommand): string {
  return `${statement.key}/${command.name}`;
}
