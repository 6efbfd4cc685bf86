import type { Finding } from "./finding.js";

export type CheckedKind = "reconciler" | "unit" | "prune-site" | "cert-patch";
type CheckedState = "conforms" | "violates" | "exempt" | "unknown";

/** Something that was looked at, so that seeing nothing can't pass for finding nothing. */
export interface Checked {
  readonly kind: CheckedKind;
  readonly subject: string;
  readonly path: string;
  readonly line: number;
  readonly state: CheckedState;
  readonly why: string;
}

export interface Skipped {
  readonly path: string;
  readonly reason: string;
  /** With a base: whether the change added or edited this file. */
  readonly touched?: boolean;
}

interface Waived extends Finding {
  readonly reason: string;
  /** With a base: whether the change itself brought this waiver. */
  readonly added?: boolean;
}

/** A `ctrlvet:ignore` comment beside a finding that does not waive it. */
export interface RejectedWaiver {
  readonly path: string;
  readonly line: number;
  readonly why: string;
}

/** Plain data: this is the JSON that `--format json` prints. */
export interface Report {
  readonly version: 1;
  /** With a base, only those that the change introduces. Errors come first. */
  readonly findings: readonly Finding[];
  readonly preexisting: readonly Finding[];
  readonly waived: readonly Waived[];
  readonly rejectedWaivers: readonly RejectedWaiver[];
  readonly checked: readonly Checked[];
  /** What was understood at the base and is unknown now, and what conformed and is exempt now. */
  readonly lapsed: readonly Checked[];
  readonly skipped: readonly Skipped[];
}

export function hasErrors(report: Report): boolean {
  return report.findings.some((finding) => finding.severity === "error");
}
