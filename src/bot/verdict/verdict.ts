import type { ChangedFile } from "../../github/index.js";
import { hasErrors, type Config, type Finding, type Report } from "../../model/index.js";
import type { Override } from "../state/marker.js";
import type { Remedy } from "./remedy.js";

/** How many comments a pull request gets in its life. The check lists the findings that are left. */
export const MAX_COMMENTS = 30;
/** How many open findings of one cause a comment describes. */
export const MAX_FINDINGS_PER_COMMENT = 10;

interface VerdictInputs {
  /** The defaults, if the repository's could not be read. */
  readonly config: Config;
  /** GitHub's list of changed files, by path. */
  readonly files: ReadonlyMap<string, ChangedFile>;
}

export interface CompletedVerdict extends VerdictInputs {
  readonly report: Report;
  /** By fingerprint, for as many findings as can get a comment. */
  readonly remedies: ReadonlyMap<string, Remedy>;
  /** Whether the config has this rule look at this file. */
  readonly isInScope: (finding: Pick<Finding, "rule" | "path">) => boolean;
}

interface FailedVerdict extends VerdictInputs {
  readonly report?: undefined;
  readonly cause: string;
  /** Set if the cause may go away by itself, so that the job is tried again. */
  readonly transientError?: Error;
}

/** The result of analysing one head against one base. */
export type Verdict = CompletedVerdict | FailedVerdict;

/** Whether there is no new error, or an override. Advisory mode doesn't change this. */
export function passes(verdict: Verdict, override: Override | undefined): boolean {
  return override !== undefined || (verdict.report !== undefined && !hasErrors(verdict.report));
}
