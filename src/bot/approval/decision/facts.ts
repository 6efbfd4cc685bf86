import type { Ownership } from "./ownership.js";
import type { Statement } from "./statement.js";

/** A collaborator is anyone who was given access to the repository, even if only to read. */
export type Access = "none" | "collaborator" | "writer";

/** All that the decision depends on. Labels are not among it. */
export interface ApprovalFacts {
  readonly author: string;
  readonly title: string;
  readonly description: string;
  readonly isDraft: boolean;
  readonly needsReleaseNote: boolean;
  /** Oldest first, and none by a bot. */
  readonly statements: readonly Statement[];
  readonly ownership: Ownership;
  /** Of the author, and of everyone whose statement has a command. */
  readonly access: ReadonlyMap<string, Access>;
  /** An earlier decision's `withdrawn`. */
  readonly withdrawn: readonly string[];
}

export function isCollaborator(login: string, { access }: ApprovalFacts): boolean {
  return (access.get(login) ?? "none") !== "none";
}
