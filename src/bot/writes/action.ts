import type { NewCheckRun, Reactable, Reaction } from "../../github/index.js";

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
  | { readonly type: "addLabel" | "removeLabel"; readonly number: number; readonly name: string }
  | {
      readonly type: "review";
      readonly number: number;
      readonly sha: string;
      readonly body: string;
      readonly comments: readonly InlineComment[];
      /** Says all of it in the body, in case GitHub rejects a comment's place. */
      readonly fallbackBody: string;
    }
  | { readonly type: "editReview"; readonly number: number; readonly id: number; readonly body: string }
  | { readonly type: "editReviewComment"; readonly id: number; readonly body: string }
  | { readonly type: "comment"; readonly number: number; readonly body: string }
  | { readonly type: "react"; readonly to: Reactable; readonly content: Reaction };
