import { createHash } from "node:crypto";
import type { CheckResult, CheckRun } from "../../github/index.js";
import { paragraphs } from "../markdown/text.js";
import type { Action } from "../writes/action.js";
import type { Observed } from "../state/observe.js";
import { describeRefusedLabels } from "../writes/labels.js";
import type { Decision } from "./decision/index.js";
import { planApprovalLabels } from "./labels.js";
import type { Conversation, PendingStatement } from "./observe.js";
import {
  ANSWERED_REACTION,
  APPROVAL_CHECK,
  approvalMarker,
  type ApprovalRecord,
  approvalRecordOf,
  replyMarker,
} from "./record.js";
import { renderApproval } from "./render.js";

/** After this many, replies to one person stop, so that nobody can make the bot flood a conversation. */
const MAX_REPLIES_A_PERSON = 5;
const MAX_REPLY_LINES = 10;
/** Of each list in the record, the latest. */
const MAX_REMEMBERED = 150;

/** A pending statement whose one-shot commands have been tried. */
export interface StatementResult {
  readonly statement: PendingStatement;
  /** Whether any of its commands took effect. */
  readonly isAccepted: boolean;
  /** The commands that were refused or failed, and why, as Markdown sentences. */
  readonly problems: readonly string[];
}

interface Approval {
  readonly seen: Observed;
  readonly conversation: Conversation;
  readonly decision: Decision;
  readonly answers: readonly StatementResult[];
  /** The other pull requests with this head that are under the workflow. */
  readonly siblingNumbers: readonly number[];
}

/** The writes that bring GitHub in line with the decision. Empty once they are applied, unless `rerun`. */
export function planApproval(approval: Approval, refusedLabels: readonly string[], rerun: boolean): Action[] {
  const { seen, decision, siblingNumbers } = approval;
  const { pull, runs } = seen;
  const blockers = siblingNumbers.filter((number) => !approvalRecordOf(runs, number)?.passes);
  const result = renderApproval(pull, decision, blockers);
  const summary = paragraphs(
    approvalMarker.write(nextRecord(approval)),
    result.summary,
    describeRefusedLabels(refusedLabels),
  );

  // The record goes first: once a comment has our reaction, only the record says which head its `/lgtm` was for.
  return [
    ...planApprovalCheck({ sha: pull.headSha, pull: pull.number, runs, result: { ...result, summary }, rerun }),
    ...planApprovalLabels(pull, decision, refusedLabels),
    ...planAnswers(approval),
  ];
}

interface ApprovalCheck {
  readonly sha: string;
  readonly pull: number;
  /** Ours on that commit, newest first. */
  readonly runs: readonly CheckRun[];
  readonly result: CheckResult;
  readonly rerun: boolean;
}

/** Pull requests that share a head each keep a run of their own up to date, and agree on the newest one's conclusion. */
export function planApprovalCheck({ sha, pull, runs, result, rerun }: ApprovalCheck): Action[] {
  const digest = createHash("sha256").update(JSON.stringify(result)).digest("hex").slice(0, 32);
  const externalId = `v1:${pull}:${digest}:${result.conclusion}`;
  const ids = runs.filter(({ name }) => name === APPROVAL_CHECK).map((run) => run.externalId);
  const isShown = ids.find((id) => id.startsWith(`v1:${pull}:`)) === externalId && ids[0]?.endsWith(result.conclusion);
  return isShown && !rerun ? [] : [{ type: "createCheck", run: { ...result, name: APPROVAL_CHECK, sha, externalId } }];
}

function nextRecord({ conversation: { record }, decision, answers }: Approval): ApprovalRecord {
  const lgtm = decision.commands.flatMap(({ statement, command, refusal }) =>
    statement.kind === "comment" && command.name === "lgtm" && !command.cancels && !refusal ? [statement.key] : [],
  );
  // A statement with a problem is recognised by our reply, and needs no entry.
  const answered = answers.flatMap(({ statement, problems }) =>
    statement.reactable || problems.length > 0 ? [] : [statement.key],
  );
  return {
    ...record,
    passes: decision.passes,
    lgtm: lgtm.slice(-MAX_REMEMBERED),
    answered: [...record.answered, ...answered].slice(-MAX_REMEMBERED),
    withdrawn: decision.withdrawn.slice(-MAX_REMEMBERED),
  };
}

function planAnswers({ seen, conversation, answers }: Approval): Action[] {
  const repliedTo = [...conversation.repliedTo];
  return answers.flatMap(({ statement: { key, author, reactable }, isAccepted, problems }) => {
    const actions: Action[] = [];
    if (problems.length > 0 && repliedTo.filter((to) => to === author).length < MAX_REPLIES_A_PERSON) {
      repliedTo.push(author);
      const marker = replyMarker.write({ statement: key, to: author });
      const text = `@${author} ${problems.slice(0, MAX_REPLY_LINES).join("\n")}`;
      actions.push({ type: "reply", number: seen.pull.number, marker, text });
    }
    if (isAccepted && reactable) actions.push({ type: "react", to: reactable, content: ANSWERED_REACTION });
    return actions;
  });
}
