import { commandLines } from "../../markdown/command-lines.js";

/** A description, comment or review that a person wrote on a pull request. */
export interface Statement {
  /** Unique within the pull request. */
  readonly key: string;
  readonly kind: "description" | "comment" | "review" | "line";
  /** In lower case, as every login in the decision is. */
  readonly author: string;
  readonly body: string;
  /** Any writer can edit anyone's words. */
  readonly isEdited: boolean;
  /** Whether it is known to be about the present head. */
  readonly isOnHead: boolean;
  /** GitHub's state of a review, such as APPROVED. */
  readonly reviewState?: string;
}

/** Commands that stay in effect until they are cancelled. */
const PERSISTENT = ["approve", "lgtm", "hold", "ok-to-test", "release-note-none"] as const;
/** Commands that are carried out once. `/ok-to-test` is both: it marks the pull request, and starts the runs that wait. */
const ONE_SHOT = ["ok-to-test", "retest", "retest-required", "test", "area"] as const;

export type CommandName = (typeof PERSISTENT)[number] | (typeof ONE_SHOT)[number];

export interface Command {
  readonly name: CommandName;
  /** `/hold cancel`, `/remove-area` and the like. */
  readonly cancels: boolean;
  /** The rest of the line. */
  readonly text: string;
  /** It comes from a review's state, and nobody typed it. */
  readonly isImplied?: boolean;
}

const OPPOSITES = new Map<string, CommandName>([
  ["remove-approve", "approve"],
  ["remove-lgtm", "lgtm"],
  ["remove-hold", "hold"],
  ["unhold", "hold"],
  ["remove-area", "area"],
]);

export function isPersistent({ name }: Command): boolean {
  return isAmong(PERSISTENT, name);
}

export function isOneShot({ name, cancels }: Command): boolean {
  return isAmong(ONE_SHOT, name) && !(name === "ok-to-test" && cancels);
}

/** A statement's commands, in the order in which they take effect. */
export function commandsOf({ kind, body, reviewState }: Pick<Statement, "kind" | "body" | "reviewState">): Command[] {
  const typed = commandLines(body).flatMap(({ name, text }): Command[] => {
    const opposite = OPPOSITES.get(name);
    if (opposite) return [{ name: opposite, cancels: true, text }];
    if (isAmong(PERSISTENT, name)) return [{ name, cancels: /^cancel(?![\w-])/i.test(text), text }];
    return isAmong(ONE_SHOT, name) ? [{ name, cancels: false, text }] : [];
  });
  const unholds = typed.some(({ name, cancels }) => name === "hold" && cancels);
  // Only the last of a repeated command has an effect, so a comment of thousands of lines gives just a few.
  const distinct = new Map<string, Command>();
  for (const command of typed) {
    if (unholds && command.name === "hold" && !command.cancels) continue;
    const key = command.name === "test" || command.name === "area" ? JSON.stringify(command) : command.name;
    distinct.delete(key);
    distinct.set(key, command);
  }
  const commands = [...distinct.values()];

  // A description has no time and may be anyone's by now, so it can only ask for what the author could anyway.
  if (kind === "description") return commands.filter(({ name }) => name === "hold" || name === "area");
  if (reviewState !== "APPROVED" && reviewState !== "CHANGES_REQUESTED") return commands;
  return [{ name: "approve", cancels: reviewState !== "APPROVED", text: "", isImplied: true }, ...commands];
}

function isAmong<Name extends string>(names: readonly Name[], name: string): name is Name {
  return names.includes(name as Name);
}
