import { type ApprovalFacts, isCollaborator } from "./facts.js";
import { releaseNoteIn } from "./release-note.js";
import { type Command, isOneShot, type Statement } from "./statement.js";

/** A command and the statement that holds it. */
export interface GivenCommand {
  readonly statement: Statement;
  readonly command: Command;
}

/** Whether a command brings the pull request nearer to being merged or tested. */
export function isGrant({ name, cancels }: Command): boolean {
  return name === "hold" ? cancels : !cancels;
}

/**
 * Why a command doesn't count, as a Markdown clause, if it doesn't.
 * @param isTrusted Whether the pull request may be tested, at this point of the conversation.
 */
export function refusalOf(given: GivenCommand, facts: ApprovalFacts, isTrusted: boolean): string | undefined {
  return refusalByRole(given, facts, isTrusted) ?? refusalByOrigin(given);
}

function refusalByRole(
  { statement, command }: GivenCommand,
  facts: ApprovalFacts,
  isTrusted: boolean,
): string | undefined {
  const login = statement.author;
  const { fileGroups, owners } = facts.ownership;
  const isAuthor = login === facts.author;
  const collaborates = isCollaborator(login, facts);
  const unless = (isAllowed: boolean, refusal: string) => (isAllowed ? undefined : refusal);

  switch (command.name) {
    case "approve":
      if (command.cancels) return undefined;
      return fileGroups.some(({ approvers }) => approvers.has(login))
        ? unless(collaborates, "OWNERS counts only people who have access to the repository")
        : "only an approver of a changed file, by the base branch's OWNERS, can approve";
    case "lgtm":
      if (isAuthor) return unless(command.cancels, "the author can't give `lgtm`");
      return unless(collaborates, "only collaborators can give or cancel `lgtm`");
    case "hold":
      return unless(
        isAuthor || facts.access.get(login) === "writer" || (collaborates && owners.has(login)),
        "only the author, owners and people with write access can place or lift a hold",
      );
    case "ok-to-test":
      return unless(collaborates, "only collaborators can say whether a pull request may be tested");
    case "retest":
    case "retest-required":
    case "test":
      return unless(collaborates || isTrusted, "only collaborators can start tests until one has given `/ok-to-test`");
    case "release-note-none":
      if (!isAuthor && !collaborates) return "only the author and collaborators can say that no release note is needed";
      return unless(
        command.cancels || ["missing", "none"].includes(releaseNoteIn(facts.description)),
        "the description has a release note, so remove that first",
      );
    case "area":
      return undefined;
  }
}

/** An edit, a dismissal or a push voids only a command that allows or starts something, never a hold or a cancellation. */
function refusalByOrigin({ statement, command }: GivenCommand): string | undefined {
  if (!isGrant(command) && !isOneShot(command)) return undefined;
  if (statement.isEdited && !command.isImplied) return "an edited comment grants nothing, so post it in a new one";
  if (statement.reviewState === "DISMISSED") return "the review was dismissed";
  if (command.name === "lgtm" && !statement.isOnHead)
    return "it came before ctrlvet saw the present commit, and a push drops `lgtm`";
  return undefined;
}
