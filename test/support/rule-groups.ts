/**
 * Rules whose cases were written against each other. A case or page of one also asserts that the others are quiet.
 * A rule in no group runs only where it is named, so adding it fails no other rule's cases.
 */
export const RULE_GROUPS = [
  [
    "pause/missing",
    "pause/cluster-ignored",
    "pause/no-resume",
    "pause/late-guard",
    "pause/condition-hidden",
    "pause/deletion",
  ],
  [
    "certs/mixed",
    "certs/leftover",
    "certs/secret-mismatch",
    "certs/dangling-ca",
    "certs/split-gate",
    "certs/no-rollout",
  ],
  ["finalizer/late", "finalizer/stuck", "finalizer/added-while-deleting", "finalizer/lost-error"],
  ["prune/no-allowlist", "prune/unscoped", "prune/invalid-allowlist", "prune/risky-kind", "prune/obsolete"],
  ["rbac/missing", "rbac/owner-finalizers", "rbac/marker"],
  [
    "wiring/scheme",
    "wiring/crd-not-shipped",
    "wiring/webhook-target",
    "wiring/webhook-not-served",
    "wiring/contract-label",
  ],
];
