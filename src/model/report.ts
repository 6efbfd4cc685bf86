import type { AccessChange } from "./access.js";
import type { Finding } from "./finding.js";
import type { RuleRemark } from "./house-rule.js";

export type CheckedKind =
  | "reconciler"
  | "unit"
  | "prune-site"
  | "cert-patch"
  | "workload"
  | "generated-role"
  | "api-package"
  | "crd"
  | "webhook"
  | "finalizer"
  | "house";
type CheckedState = "conforms" | "violates" | "exempt" | "unknown";

/** Something that was looked at, so that seeing nothing can't pass for finding nothing. */
export interface Checked {
  readonly kind: CheckedKind;
  /** A subject of house rules has one entry for each. */
  readonly rule?: string;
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

/** A `ctrlvet:ignore` comment that waives nothing, or an entry of `exclude` that matches nothing. */
export interface RejectedWaiver {
  readonly path: string;
  readonly line: number;
  readonly why: string;
  /** The change adds this well-formed waiver. It would silence a finding that a later change brings. */
  readonly added?: boolean;
}

/** A subject that a change takes out of the rules' sight. */
export interface Lapsed extends Checked {
  /** Its state at the base. */
  readonly was: CheckedState;
  /** The rules that had a finding on it at the base, and have none now. */
  readonly hides: readonly string[];
}

/** An edit that makes the config less strict. It takes effect only once the change is merged. */
export interface Loosening {
  readonly path: string;
  readonly line: number;
  /** Such as `rules.pause/missing`. */
  readonly setting: string;
  /** Completes the sentence "This change …". It may quote the repository. */
  readonly why: string;
}

/** A value in a repository's config that has no effect, since it would loosen a key that the policy locks. */
export interface IgnoredLoosening extends Omit<Loosening, "why"> {
  /** A whole sentence. It may quote the repository. */
  readonly why: string;
}

/** Plain data: this is the JSON that `--format json` prints. */
export interface Report {
  readonly version: 1;
  /** The config file and the policy that it was judged by. */
  readonly config: string | null;
  readonly policy: string | null;
  readonly ignoredLoosenings: readonly IgnoredLoosening[];
  /** With a base, only those that the change introduces. Errors come first. */
  readonly findings: readonly Finding[];
  readonly preexisting: readonly Finding[];
  readonly waived: readonly Waived[];
  readonly rejectedWaivers: readonly RejectedWaiver[];
  readonly checked: readonly Checked[];
  /** What was understood at the base and is unknown now, and what conformed and is exempt now. */
  readonly lapsed: readonly Lapsed[];
  readonly loosened: readonly Loosening[];
  /** The head's errors and warnings, new or old, that the edited config would drop or lower. */
  readonly hiddenByConfig: readonly Finding[];
  readonly skipped: readonly Skipped[];
  /** With a base, unless every rbac rule is off. */
  readonly access?: AccessChange;
  /** The house rules that were unknown or unmatched everywhere, or that are named but not defined. Absent if none. */
  readonly idleRules?: readonly RuleRemark[];
}

export function hasErrors(report: Report): boolean {
  return report.findings.some((finding) => finding.severity === "error");
}
