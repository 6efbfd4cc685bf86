import type { AccessList } from "./access.js";
import type { OwnResource } from "./api-resource.js";
import type { CertPatch } from "./cert-patch.js";
import type { Controller } from "./controller.js";
import type { FinalizerUse } from "./finalizer.js";
import type { Fix, Location, Severity } from "./finding.js";
import type { HouseRule, RuleRemark } from "./house-rule.js";
import type { Install } from "./install.js";
import type { Program } from "./manager.js";
import type { PruneSite } from "./prune-site.js";
import type { GeneratedRole, ManagerInstall } from "./rbac.js";
import type { Reconciler } from "./reconciler.js";
import type { Checked, Skipped } from "./report.js";
import type { Settings } from "./settings.js";
import type { CertSetup } from "./cert-setup.js";
import type { WebhookRoute } from "./webhook-route.js";
import type { OwnKind, ReconciledKinds, SchemeUses, WiredInstall } from "./wiring.js";

/** All that rules know of a repository. No fact says which language it came from. */
export interface Facts {
  /** Go's, each as its own setup function builds it. */
  readonly controllers: readonly Controller[];
  /** Go's that run a manager. Those for tests, examples and tools are left out. */
  readonly programs: readonly Program[];
  /** The kinds that the repository defines. `resourceOf` adds those of Kubernetes and Cluster API. */
  readonly resources: readonly OwnResource[];
  readonly reconcilers: readonly Reconciler[];
  /** Those that hold one of the family's `installMarkers`, with Helm's default values. */
  readonly installs: readonly Install[];
  readonly certSetups: readonly CertSetup[];
  readonly certPatches: readonly CertPatch[];
  readonly pruneSites: readonly PruneSite[];
  readonly finalizerUses: readonly FinalizerUse[];
  readonly managerInstalls: readonly ManagerInstall[];
  readonly generatedRoles: readonly GeneratedRole[];
  readonly accessLists: readonly AccessList[];
  /** Those of Go code outside tests and tools, whether a program reaches it or not. */
  readonly webhookRoutes: readonly WebhookRoute[];
  readonly wiredInstalls: readonly WiredInstall[];
  readonly ownKinds: readonly OwnKind[];
  readonly reconciledKinds: readonly ReconciledKinds[];
  readonly schemeUses: readonly SchemeUses[];
  /** Files that passed a prefilter but are beyond a limit. */
  readonly pastLimit: readonly Skipped[];
}

export type FactName = keyof Facts;

/** What a rule reports. The engine applies config and waivers, and makes a `Finding` of it. */
export interface Violation {
  /** With the rule's id, the finding's identity. It must survive moves and renames: no line, path or wording. */
  readonly key: string;
  /**
   * The key holds a name that a change may replace, such as a kind or a selector. An old finding then still matches
   * if it is on the same line of text, or on the same checked subject.
   */
  readonly renamable?: boolean;
  /** The keys of the other faults that this one stands for, as a command in a loop does. Any of them finds it in a base. */
  readonly otherKeys?: readonly string[];
  /** The key of a wider form of the fault. A change that only narrows that one introduces nothing. */
  readonly widerKey?: string;
  readonly subject: string;
  /** Two subjects that share the key and the line, as two callers of a helper do, get a finding each. */
  readonly isPerSubject?: boolean;
  /** The line that the author would edit. */
  readonly at: Location;
  readonly severity: Severity;
  /** The subject, the consequence and the remedy, as plain text. */
  readonly message: string;
  /**
   * Names what one edit would mend, such as a stale role. Findings with the same cause share a review comment, even
   * across rules. It is no part of the identity.
   */
  readonly cause?: string;
  readonly url?: string;
  /** The evidence, in the order to read it. Of a long list, such as a path of calls, the first and last two show. */
  readonly related?: readonly { readonly at: Location; readonly note: string }[];
  /** Replaces the severity and the message if the change itself took a safeguard from this subject. */
  readonly regression?: Regression;
  /** Called only for findings that are shown. The engine offers the result after proving that it works. */
  readonly fix?: () => Fix | undefined;
}

/** A finding keeps its fingerprint when it is a regression. It must be at its subject's own line. */
export interface Regression {
  /** It applies if the base's same subject has this among its `safeguards`. The rule must have proven it gone. */
  readonly lost: string;
  readonly severity: Severity;
  readonly message: string;
}

export interface Rule {
  readonly id: `${string}/${string}`;
  readonly summary: string;
  /** The rule can give an error with no setting. A new rule never does, so that an upgrade fails no one's build. */
  readonly gates?: boolean;
  /** The rule reports only what a change introduces, and nothing when a single tree is checked. */
  readonly needsBase?: boolean;
  /** The facts that it reads beyond its family's. They are computed only while the rule is on. */
  readonly needs?: readonly FactName[];
  /** The rule runs only where the config gives it a severity by its own id. */
  readonly offByDefault?: boolean;
  /** For a rule that a config defines. It has no page. */
  readonly house?: HouseRule;
  check(facts: Facts, settings: Settings): Iterable<Violation>;
}

export function defineRule(rule: Rule): Rule {
  return rule;
}

export interface CheckedSubject extends Checked {
  /** Matches a base's entry with the head's. Free of line and path. */
  readonly key: string;
  /** What protects it, under names that a `Regression` can refer to. */
  readonly safeguards?: readonly string[];
}

export interface Family {
  readonly name: string;
  /** The facts that its rules and `account` read. They are computed only while one of its rules is on. */
  readonly needs: readonly FactName[];
  /** An install is rendered for the family only if one of its files holds one of these. By default any is. */
  readonly installMarkers?: readonly string[];
  readonly rules: readonly Rule[];
  /** One entry for everything that the family looked at, given what its rules reported. */
  account(facts: Facts, settings: Settings, violations: readonly Violation[]): Iterable<CheckedSubject>;
  /** Whether running a house rule showed it to decide nothing, or to be a fault of the config. */
  remark?(facts: Facts): { readonly idle?: RuleRemark; readonly mistake?: RuleRemark };
}

export function defineFamily(family: Family): Family {
  return family;
}
