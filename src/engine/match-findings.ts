import { rank, SEVERITIES, type Finding, type Tree } from "../model/index.js";
import type { Candidate } from "./candidates.js";
import { locationKey, type SubjectMatch } from "./match-subjects.js";
import type { Renames } from "./renames.js";
import { takePairs } from "./take-pairs.js";

interface Side {
  readonly tree: Tree;
  readonly candidates: readonly Candidate[];
}

/** One way to tell that a finding of the head is one of the base's. They must agree in both name and position. */
interface Stage {
  /** `path` is that in the head, for both. `text` gives the finding's line, with so many more on either side. */
  readonly position: (path: string, text: (context: number) => string) => string[];
  /** The names that the head's finding may have in the base. By default, its identities. */
  readonly headNames?: (candidate: Candidate, subjects?: SubjectMatch) => readonly string[];
  /** The name of the base's finding. By default, each of its identities. */
  readonly baseName?: (candidate: Candidate) => string;
}

/** From the surest to the least sure. Each stage sees only what the earlier ones left. */
const STAGES: readonly Stage[] = [
  // Copies of a fault share an identity. Pairing them first by the text around them leaves the added one as new.
  { position: (path, text) => [path, text(1)] },
  { position: (path, text) => [path, text(0)] },
  { position: (path) => [path] },
  { position: (_, text) => [text(0)] },
  { position: () => [] },
  // A name in the key was replaced elsewhere, and the finding's own line is as it was.
  {
    position: (path, text) => [path, text(0)],
    headNames: ({ finding, renamable }) => (renamable ? [finding.rule] : []),
    baseName: ({ finding, renamable }) => (renamable ? finding.rule : ""),
  },
  // The fault was narrowed, as by a selector in place of `--all`.
  { position: (path) => [path], headNames: ({ widerIdentity }) => (widerIdentity ? [widerIdentity] : []) },
  // The line changed with the key, but it is still the same reconciler or the same command.
  {
    position: (path) => [path],
    headNames({ finding, renamable }, subjects) {
      const former = renamable ? (subjects?.formerSubjectsOf(finding) ?? []) : [];
      return former.map((subject) => `${finding.rule} ${locationKey(subject)}`);
    },
    baseName: ({ finding, renamable }) => (renamable ? `${finding.rule} ${locationKey(finding)}` : ""),
  },
];

/** The head's findings that match none of the base's. Each identity in the base matches one at most. */
export function findNew(head: Side, base: Side, renames: Renames = new Map(), subjects?: SubjectMatch): Set<Candidate> {
  const inHead = new Set(head.candidates.toSorted((a, b) => rank(b.finding.severity) - rank(a.finding.severity)));
  const inBase = new Set(
    base.candidates.flatMap((candidate) => candidate.identities.map((identity) => ({ candidate, identity }))),
  );

  for (const { position, headNames, baseName } of STAGES) {
    const positionOf = (finding: Finding, tree: Tree, path: string) =>
      position(path, (context) => textAround(tree, finding, context)).join("\0");
    takePairs(
      inHead,
      inBase,
      (candidate) => {
        const { finding } = candidate;
        const where = positionOf(finding, head.tree, finding.path);
        // A risen severity is new, so only one that is at least as severe is a match.
        const severities = SEVERITIES.slice(rank(finding.severity));
        const names = headNames?.(candidate, subjects) ?? candidate.identities;
        return names.flatMap((name) => severities.map((severity) => [severity, name, where].join("\0")));
      },
      ({ candidate, identity }) => {
        const { finding } = candidate;
        const where = positionOf(finding, base.tree, renames.get(finding.path) ?? finding.path);
        return [finding.severity, baseName?.(candidate) ?? identity, where].join("\0");
      },
    );
  }
  return inHead;
}

function textAround(tree: Tree, { path, line }: Finding, context: number): string {
  const file = tree.files.get(path);
  const lines = Array.from({ length: 2 * context + 1 }, (_, index) => file?.line(line - context + index));
  return lines.map((text) => text?.slice(0, 500).trim()).join("\n");
}
