// `break`, `continue`, `fallthrough` and `goto`: a path waits in its frame until the code gets to its target.
import { remember } from "../../../model/index.js";
import type { Path } from "./path.js";
import type { Run } from "./run.js";

/** The keys of `Frame.jumps`. The space keeps them apart from the labels of `goto`. */
export const breakTo = (label?: string): string => (label ? `break ${label}` : "break ");
export const continueTo = (label?: string): string => (label ? `continue ${label}` : "continue ");
export const FALLTHROUGH = "fallthrough ";

function jumpsOf({ frame }: Run): Map<string, Path[]> {
  return (frame.jumps ??= new Map<string, Path[]>());
}

export function jump(run: Run, target: string): void {
  remember(jumpsOf(run), target, () => []).push(run.path);
  run.endPath();
}

/** What ends a statement with this label, or starts its next turn: a bare jump, or one that names it. */
export function targetsFor(jumpTo: typeof breakTo, label: string | undefined): string[] {
  return label ? [jumpTo(), jumpTo(label)] : [jumpTo()];
}

/** Follows some code, and gives the paths that jumped out of it to one of the targets. */
export function catching(run: Run, targets: readonly string[], follow: () => void): Path[] {
  const jumps = jumpsOf(run);
  const outer = targets.map((target) => jumps.get(target));
  for (const target of targets) jumps.delete(target);
  follow();
  const caught: Path[] = [];
  targets.forEach((target, index) => {
    caught.push(...(jumps.get(target) ?? []));
    const waiting = outer[index];
    if (waiting) jumps.set(target, waiting);
    else jumps.delete(target);
  });
  return caught;
}
