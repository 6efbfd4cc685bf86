import { rank, SEVERITIES } from "../model/index.js";
import type { CheckedSubject, Tree } from "../model/index.js";
import type { Analysis, Raised } from "./analyse.js";

/** Maps a path of the base to its path in the head. */
export type Renames = ReadonlyMap<string, string>;

interface Side {
  readonly tree: Tree;
  readonly raised: readonly Raised[];
}

/** One way to tell that a finding of the head is one of the base's. */
interface Pass {
  /** What the two must share of their places. `text` is the finding's line, and so many on either side. */
  readonly place: (path: string, text: (reach: number) => string) => string[];
  /** What the head's finding may be called in the base. By default, any of its identities. */
  readonly sought?: (raised: Raised) => readonly string[];
  readonly offered?: (raised: Raised) => string;
}

/** Twins share an identity. Pairing them first by the text around them leaves the added one as the new one. */
const PASSES: readonly Pass[] = [
  { place: (path, text) => [path, text(1)] },
  { place: (path, text) => [path, text(0)] },
  { place: (path) => [path] },
  { place: (_, text) => [text(0)] },
  { place: () => [] },
  {
    place: (path, text) => [path, text(0)],
    sought: ({ finding, renamable }) => (renamable ? [finding.rule] : []),
    offered: ({ finding, renamable }) => (renamable ? finding.rule : ""),
  },
  { place: (path) => [path], sought: ({ widerIdentity }) => (widerIdentity ? [widerIdentity] : []) },
];

/** The head's findings that no finding of the base answers for, each identity there answering for one at most. */
export function introduced(head: Side, base: Side, renames: Renames = new Map()): Set<Raised> {
  const fresh = new Set([...head.raised].sort((a, b) => rank(b.finding.severity) - rank(a.finding.severity)));
  const old = new Set(base.raised.flatMap((raised) => raised.identities.map((identity) => ({ raised, identity }))));

  for (const { place, sought = ({ identities }: Raised) => identities, offered } of PASSES) {
    const placeOf = ({ finding }: Raised, tree: Tree, path: string) =>
      place(path, (reach) => textAround(tree, finding, reach)).join("\0");
    pairOff(
      fresh,
      old,
      (raised) => {
        const where = placeOf(raised, head.tree, raised.finding.path);
        // A risen severity is new, so only one at least as grave is a match.
        const severities = SEVERITIES.slice(rank(raised.finding.severity));
        return sought(raised).flatMap((name) => severities.map((severity) => [severity, name, where].join("\0")));
      },
      ({ raised, identity }) => {
        const { severity, path } = raised.finding;
        const where = placeOf(raised, base.tree, renames.get(path) ?? path);
        return [severity, offered?.(raised) ?? identity, where].join("\0");
      },
    );
  }
  return fresh;
}

/** What conformed at the base and is exempt or unknown in the head: a guard removed, a list made opaque. */
export function lapsed(head: Analysis, base: Analysis, renames: Renames = new Map()): CheckedSubject[] {
  const [now, before] = [new Set(head.accounts), new Set(base.accounts)];
  const found: CheckedSubject[] = [];
  for (const sameState of [true, false]) {
    for (const samePath of [true, false]) {
      const keyOf = ({ kind, key, state }: CheckedSubject, path: string) =>
        [kind, key, sameState && state, samePath && path].join("\0");
      const pairs = pairOff(
        now,
        before,
        (account) => [keyOf(account, account.path)],
        (account) => keyOf(account, renames.get(account.path) ?? account.path),
      );
      for (const [current, former] of pairs) {
        if (former.state === "conforms" && (current.state === "exempt" || current.state === "unknown")) {
          found.push(current);
        }
      }
    }
  }
  return found;
}

/** Takes matching pairs out of both sets, and returns them. */
function pairOff<H, B>(
  heads: Set<H>,
  bases: Set<B>,
  seeks: (head: H) => string[],
  offers: (base: B) => string,
): [H, B][] {
  const waiting = new Map<string, B[]>();
  for (const base of [...bases].reverse()) {
    const key = offers(base);
    if (!waiting.get(key)?.push(base)) waiting.set(key, [base]);
  }
  const pairs: [H, B][] = [];
  for (const head of heads) {
    const rivals = seeks(head).map((key) => waiting.get(key));
    const base = rivals.find((list) => list?.length)?.pop();
    if (base === undefined) continue;
    heads.delete(head);
    bases.delete(base);
    pairs.push([head, base]);
  }
  return pairs;
}

function textAround(tree: Tree, { path, line }: { path: string; line: number }, reach: number): string {
  const file = tree.files.get(path);
  const lines = Array.from({ length: 2 * reach + 1 }, (_, index) => file?.line(line - reach + index));
  return lines.map((text) => text?.slice(0, 500).trim()).join("\n");
}
