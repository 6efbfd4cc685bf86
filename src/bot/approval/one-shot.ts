import { isRateLimit, listLabelNames, statusOf, type Pull } from "../../github/index.js";
import { apply, type WriteContext } from "../writes/apply.js";
import { prose } from "../markdown/text.js";
import { type Command, type Decision, type ApprovalFacts, isOneShot } from "./decision/index.js";
import type { PendingStatement } from "./observe.js";
import type { StatementResult } from "./plan.js";
import { describeCommand, names } from "./render.js";
import { observeTests, planTests, type CommandPlan } from "./workflows.js";

/** Each costs requests to GitHub. */
const MAX_ONE_SHOT_COMMANDS = 10;

interface OneShotCommands extends WriteContext {
  readonly pull: Pull;
  readonly facts: ApprovalFacts;
  readonly decision: Decision;
}

/**
 * Carries out a statement's commands that act once. What GitHub refuses is reported in the reply. It rejects
 * on a failure that may pass, and the statement then stays pending.
 */
export async function answer(context: OneShotCommands, statement: PendingStatement): Promise<StatementResult> {
  const commands = context.decision.commands.filter((checked) => checked.statement.key === statement.key);
  const problems: string[] = [];
  let isAccepted = false;
  let tried = 0;
  for (const { command, refusal } of commands.filter(({ command }) => !command.isImplied)) {
    if (refusal) {
      problems.push(`${describeCommand(command)} doesn't count: ${refusal}.`);
      continue;
    }
    isAccepted = true;
    if (!isOneShot(command)) continue;
    const failure =
      ++tried > MAX_ONE_SHOT_COMMANDS
        ? `a comment can start at most ${MAX_ONE_SHOT_COMMANDS} things`
        : await carryOut(context, statement, command).catch(explainRefusal);
    if (failure) problems.push(`${describeCommand(command)} failed: ${failure}.`);
  }
  return { statement, isAccepted, problems };
}

/** Each command is planned on its own, from what the one before it left. Resolves to why it failed, if it did. */
async function carryOut(context: OneShotCommands, statement: PendingStatement, command: Command) {
  const { actions, problem } = await planCommand(context, statement, command);
  await apply(context, actions);
  return problem;
}

async function planCommand(
  context: OneShotCommands,
  statement: PendingStatement,
  command: Command,
): Promise<CommandPlan> {
  const { repository, pull, facts, decision } = context;
  if (command.name === "area") return planAreas(pull, command, await listLabelNames(repository));
  // It was cancelled before we got to it.
  if (command.name === "ok-to-test" && decision.testing !== "ok-to-test") return { actions: [] };
  const request = { pull, statement, command, isByWriter: facts.access.get(statement.author) === "writer" };
  return planTests(request, await observeTests(repository, request));
}

/** As in Prow, only labels that the repository has. */
function planAreas(pull: Pull, { text, cancels }: Command, known: readonly string[]): CommandPlan {
  const asked = [...new Set(text.toLowerCase().split(/\s+/).filter(Boolean))].map((area) => `area/${area}`);
  const labels = known.filter((label) => asked.includes(label.toLowerCase()));
  const unknown = asked.filter((area) => !labels.some((label) => label.toLowerCase() === area));
  return {
    actions: labels.map((name) => ({ type: cancels ? "removeLabel" : "addLabel", number: pull.number, name })),
    problem: unknown.length > 0 ? `the repository has no label ${names(unknown)}` : undefined,
  };
}

function explainRefusal(error: unknown): string {
  const status = statusOf(error) ?? 0;
  // 401 is a token that has expired.
  if (!(error instanceof Error) || status < 402 || status >= 500 || isRateLimit(error)) throw error;
  if (/not accessible by integration/i.test(error.message))
    return "the App lacks the `actions: write` permission, which its owner can add in its settings";
  return `GitHub answered ${status}, "${prose(error.message.replace(/ - https?:\S+$/, ""))}"`;
}
