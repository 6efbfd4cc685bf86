import type { IssueComment, Pull, Role } from "../../github/index.js";
import { commandLines } from "../markdown/command-lines.js";
import type { HeadRecord, Override } from "./marker.js";
import { clip } from "../markdown/text.js";

const MAX_REASON_LENGTH = 300;

type ReviewCommand = { readonly name: "check" | "unknown" } | { readonly name: "override"; readonly reason: string };

/** A comment with commands that has had neither a reaction nor a refusal from us. */
export interface CommandRequest {
  readonly comment: IssueComment;
  readonly role: Role;
}

export interface RequestDecision extends CommandRequest {
  readonly isAccepted: boolean;
  readonly override?: Override;
  /** Why one of the comment's commands was refused, as Markdown. */
  readonly refusal?: string;
}

export function commandsIn(comment: IssueComment): ReviewCommand[] {
  if (comment.isByBot || comment.author === "") return [];
  return commandLines(comment.body).flatMap(({ name, text }): ReviewCommand[] => {
    if (name === "check") return [{ name }];
    if (name !== "ctrlvet") return [];
    const override = /^override(?::?\s+(.*))?$/is.exec(text);
    return [override ? { name: "override", reason: override[1] ?? "" } : { name: "unknown" }];
  });
}

export function decideRequest(request: CommandRequest, pull: Pull, record: HeadRecord): RequestDecision {
  const { comment } = request;
  let decision: RequestDecision = { ...request, isAccepted: false };
  for (const command of commandsIn(comment)) {
    const refusal = refusalOf(command, request, pull, record);
    if (refusal) decision = { ...decision, refusal };
    else if (command.name !== "override") decision = { ...decision, isAccepted: true };
    else {
      const override = { by: comment.author, reason: clip(command.reason, MAX_REASON_LENGTH) };
      decision = { ...decision, isAccepted: true, override };
    }
  }
  return decision;
}

/** The record once the accepted commands are carried out. Each counts once, even if its reaction is lost. */
export function withDecisions(record: HeadRecord, decisions: readonly RequestDecision[]): HeadRecord {
  let next = record;
  for (const { comment, override } of decisions.filter((decision) => isStillToRun(decision, record))) {
    next = { ...next, handled: Math.max(next.handled, comment.id), override: override ?? next.override };
    if (isEditedSince(comment, next)) next = { ...next, handledEditAt: comment.updatedAt };
  }
  return next;
}

export function isStillToRun({ comment, isAccepted }: RequestDecision, record: HeadRecord): boolean {
  return isAccepted && (comment.id > record.handled || isEditedSince(comment, record));
}

function isEditedSince(comment: IssueComment, { handledEditAt = "" }: HeadRecord): boolean {
  return comment.isEdited && comment.updatedAt > handledEditAt;
}

function refusalOf(
  command: ReviewCommand,
  { comment, role }: CommandRequest,
  pull: Pull,
  record: HeadRecord,
): string | undefined {
  if (command.name === "check") {
    const isAllowed = role.isWriter || comment.author === pull.author;
    return isAllowed ? undefined : "Only the author and people with write access can use `/check`.";
  }
  if (command.name !== "override") return "The commands are `/check` and `/ctrlvet override REASON`.";
  if (!role.isMaintainer) return "Only people with the maintain or admin role can override the check.";
  if (comment.isEdited) return "An edited comment can't override the check. Post the command in a new one.";
  if (command.reason === "") return "An override needs a reason: `/ctrlvet override REASON`.";
  if (comment.id <= record.since)
    return `This override came before ctrlvet saw ${pull.headSha.slice(0, 7)}, so it may be meant for other code. Post it again to pass this commit.`;
  return undefined;
}
