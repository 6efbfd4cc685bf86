import { count, type CheckedKind, type Family, type Report, type Tree } from "../model/index.js";

/** The config that `ctrlvet init` writes, given what the defaults make of the repository. */
export function renderStarterConfig(report: Report, tree: Tree, families: readonly Family[]): string {
  const has = (kind: CheckedKind) => report.checked.some((subject) => subject.kind === kind);
  const sections = [
    [
      "# A pull request fails only on an error that it introduces, never on one that is already here.",
      "# `ctrlvet explain RULE` describes a rule.",
    ],
    ["# With `advisory`, the App reports errors but blocks no merge.", "mode: enforce"],
    raisedFamilies(report, families),
    ["# With `base`, a waiver counts only once it is merged, so no change can waive its own finding.", "waivers: any"],
    has("reconciler") && [
      "# Require every reconciler of a custom kind to stop while paused.",
      "# pause: { require: all }",
    ],
    has("unit") && ["# Forbid installing cert-manager and wrangler together.", "# certs: { exclusive: true }"],
    tree.files.has("OWNERS") && [
      "# Have the App run /approve, /lgtm and /hold from OWNERS. Leave this off if Prow does.",
      "# approval: { enabled: true }",
    ],
  ];
  const written = sections.flatMap((lines) => (lines && lines.length > 0 ? [lines.join("\n")] : []));
  return `${written.join("\n\n")}\n`;
}

/**
 * Where a family has errors of its own, its warnings are the doubtful cases. A family that has none warns on the
 * proof of an error, and holds back only so that an upgrade fails no one's build.
 */
function raisedFamilies({ findings }: Report, families: readonly Family[]): string[] {
  const heldBack = families.filter(({ rules }) => rules.length > 0 && !rules.some(({ gates }) => gates));
  if (heldBack.length === 0) return [];
  const entries = heldBack.map(({ name }) => {
    const today = findings.filter(({ rule, severity }) => rule.startsWith(`${name}/`) && severity !== "note").length;
    return `  ${name}/*: error${today > 0 ? ` # ${count(today, "finding")} when this was written` : ""}`;
  });
  return ["# These only warn by default, but they report only what they can prove.", "rules:", ...entries];
}
