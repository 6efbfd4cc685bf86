// `break`, `continue`, `fallthrough` and `goto`: a path waits in its frame until the code gets to its target.
import { remember } from "../../../model/index.js";
import type { Path } from "./path.js";
import type { Run } from "./run.js";

/** The keys of `Frame.jumps`. The space keeps them apart from the labels of `goto`. */
export const breakTo = (label = ""): string => `break ${label}`;
export const continueTo = (label = ""): string => `continue ${label}`;
export const FALLTHROUGH = "fallthrough ";

export function jump(run: Run, target: string): void {
  remember(run.frame.jumps, target, () => []).push(run.path);
  run.endPath();
}

/** Follows some code, and gives the paths that jumped out of it to one of the targets. */
export function catching(run: Run, targets: readonly string[], follow: () => void): Path[] {
  const { jumps } = run.frame;
  const outer = new Map(targets.map((target) => [target, jumps.get(target) ?? []]));
  for (const target of outer.keys()) jumps.set(target, []);
  follow();
  const caught = [...outer.keys()].flatMap((target) => jumps.get(target) ?? []);
  for (const [target, waiting] of outer) jumps.set(target, waiting);
  return caught;
}
