import type { Label, NewCheckRun, Reactable, Reaction } from "../../github/index.js";

/** A review comment on a line, or a range of lines, of the new code. */
export interface InlineComment {
  readonly path: string;
  readonly startLine?: number;
  readonly line: number;
  readonly body: string;
}

/** One write to GitHub. */
export type Action =
  | { readonly type: "createCheck"; readonly run: NewCheckRun }
  | { readonly type: "createLabel"; readonly label: Label }
  | {
      readonly type: "addLabel";
      readonly number: number;
      readonly name: string;
      /** What to create first, if the repository lacks it. */
      readonly ifMissing?: Label;
    }
  | { readonly type: "removeLabel"; readonly number: number; readonly name: string }
  | {
      readonly type: "review";
      readonly number: number;
      readonly sha: string;
      readonly body: string;
      readonly comments: readonly InlineComment[];
      /** Says all of it in the body, in case GitHub rejects a comment's place. */
      readonly fallbackBody: string;
      /** Of the findings that it is about. */
      readonly identities: readonly string[];
    }
  | { readonly type: "editReview"; readonly number: number; readonly id: number; readonly body: string }
  | { readonly type: "editReviewComment"; readonly id: number; readonly body: string }
  | { readonly type: "reply"; readonly number: number; readonly marker: string; readonly text: string }
  | { readonly type: "react"; readonly to: Reactable; readonly content: Reaction }
  | { readonly type: "approveWorkflow" | "rerunWorkflow" | "rerunFailedJobs"; readonly runId: number }
  | { readonly type: "rerunJob"; readonly jobId: number };

/** Whether an action adds or removes a label that keeps a label-driven merger from merging. */
export function isOnBlockingLabel(action: Action): boolean {
  return "name" in action && isBlockingLabel(action.name);
}

export function isBlockingLabel(name: string): boolean {
  return name.startsWith("do-not-merge/");
}
