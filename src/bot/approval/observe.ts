import { listReactors, readIsCollaborator, readRole } from "../../github/index.js";
import type { Reactable, Repository } from "../../github/index.js";
import type { Observed } from "../state/observe.js";
import { type Access, commandsOf, type ApprovalFacts, type Ownership } from "./decision/index.js";
import { ANSWERED_REACTION, type ApprovalRecord, approvalRecordOf, replyMarker } from "./record.js";
import { type PostedStatement, readStatements } from "./statements.js";

/** An older statement is not answered, so that switching the workflow on doesn't wake every past command. */
const ANSWERED_WITHIN_MS = 24 * 60 * 60 * 1000;

/** A statement whose commands have been neither carried out nor refused. */
export interface PendingStatement extends PostedStatement {
  /** Undefined for a review. */
  readonly reactable: Reactable | undefined;
}

export interface Conversation {
  readonly facts: ApprovalFacts;
  readonly pending: readonly PendingStatement[];
  /** What is on record for this head, or is to be. */
  readonly record: ApprovalRecord;
  /** To whom each of our replies went. */
  readonly repliedTo: readonly string[];
}

export async function observeConversation(
  repository: Repository,
  seen: Observed,
  ownership: Ownership,
  needsReleaseNote: boolean,
): Promise<Conversation> {
  const { pull, self } = seen;
  const record = approvalRecordOf(seen.runs, pull.number) ?? newRecord(seen);
  const replies = seen.replies.flatMap((body) => replyMarker.find(body) ?? []);
  const answered = new Set([...record.answered, ...replies.map(({ statement }) => statement)]);

  const statements: PostedStatement[] = [];
  const pending: PendingStatement[] = [];
  for (const statement of await readStatements(repository, seen, record)) {
    const { key, kind, id } = statement;
    const reactable = kind === "review" ? undefined : { kind, id };
    const isPending = !answered.has(key) && (await awaitsAnswer(repository, self.userId, statement, reactable));
    // A comment is taken for a head only once. Otherwise a force push back to a commit that we have seen
    // would inherit the `/lgtm` that a later commit got.
    const isOnHead =
      kind === "comment" ? record.lgtm.includes(key) || (isPending && id > record.since) : statement.isOnHead;
    statements.push({ ...statement, isOnHead });
    if (isPending) pending.push({ ...statement, isOnHead, reactable });
  }

  const author = pull.author.toLowerCase();
  const access = new Map<string, Access>();
  for (const login of new Set([pull.author, ...statements.map((statement) => statement.login)]))
    access.set(login.toLowerCase(), await readAccess(repository, login));

  const { title, body: description, isDraft } = pull;
  const facts = {
    author,
    title,
    description,
    isDraft,
    needsReleaseNote,
    statements,
    ownership,
    access,
    withdrawn: record.withdrawn,
  };
  return { facts, pending, record, repliedTo: replies.map(({ to }) => to) };
}

function newRecord({ pull, comments, reviews }: Observed): ApprovalRecord {
  const lastId = (posts: readonly { id: number }[]) => posts.reduce((last, { id }) => Math.max(last, id), 0);
  const since = lastId(comments);
  return {
    pull: pull.number,
    passes: false,
    since,
    lgtm: [],
    answered: [],
    withdrawn: [],
    sinceReview: lastId(reviews),
  };
}

async function awaitsAnswer(
  repository: Repository,
  ownUserId: number,
  statement: PostedStatement,
  reactable?: Reactable,
) {
  const isOld = Date.now() - Date.parse(statement.at) > ANSWERED_WITHIN_MS;
  if (isOld || commandsOf(statement).every(({ isImplied }) => isImplied)) return false;
  // Only its own head's record could tell whether a review was answered.
  if (!reactable) return statement.isOnHead;
  return (
    !statement.mayHaveReactions || !(await listReactors(repository, reactable, ANSWERED_REACTION)).includes(ownUserId)
  );
}

async function readAccess(repository: Repository, login: string): Promise<Access> {
  if (login === "") return "none";
  if ((await readRole(repository, login)).isWriter) return "writer";
  return (await readIsCollaborator(repository, login)) ? "collaborator" : "none";
}
