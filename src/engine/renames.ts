import type { SourceFile } from "../model/index.js";
import type { Analysis } from "./analyse.js";

/** Maps a path of the base to its path in the head. */
export type Renames = ReadonlyMap<string, string>;

/** The share of their lines that two files must have in common. It is git's default. */
const MIN_SIMILARITY = 0.5;
/** Every deleted file is compared with every added one, so past this many pairs none is. */
const MAX_COMPARISONS = 10_000;

/** Adds the renames of files with a checked subject that git did not report, as when the new file is untracked. */
export function withUnreportedRenames(head: Analysis, base: Analysis, reported: Renames = new Map()): Renames {
  const deleted = filesOnlyIn(base, head, new Set(reported.keys()));
  const added = filesOnlyIn(head, base, new Set(reported.values()));
  if (deleted.length * added.length > MAX_COMPARISONS) return reported;

  const lines = new Map([...deleted, ...added].map((file) => [file, linesOf(file)]));
  const pairs = deleted.flatMap((from) =>
    added.map((to) => ({ from: from.path, to: to.path, score: similarity(lines.get(from), lines.get(to)) })),
  );

  const renames = new Map(reported);
  const targets = new Set<string>();
  for (const { from, to, score } of pairs.sort((a, b) => b.score - a.score)) {
    if (score < MIN_SIMILARITY || renames.has(from) || targets.has(to)) continue;
    renames.set(from, to);
    targets.add(to);
  }
  return renames;
}

function filesOnlyIn(side: Analysis, other: Analysis, renamed: ReadonlySet<string>): SourceFile[] {
  const paths = [...new Set(side.subjects.map(({ path }) => path))];
  const unmatched = paths.filter((path) => !other.tree.files.has(path) && !renamed.has(path));
  return unmatched.flatMap((path) => side.tree.files.get(path) ?? []);
}

/** Lines of punctuation and `#!/bin/sh` are left out, since any two files share those. */
function linesOf(file: SourceFile): Set<string> {
  const lines = file.text.split("\n").map((line) => line.trim());
  return new Set(lines.filter((line) => /\w/.test(line) && !line.startsWith("#!")));
}

function similarity(a = new Set<string>(), b = new Set<string>()): number {
  const shared = [...a].filter((line) => b.has(line));
  return shared.length / Math.max(1, a.size, b.size);
}
