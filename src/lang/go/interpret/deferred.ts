import type { Expression } from "../index.js";
import { evaluateAll } from "./expressions.js";
import type { DeferredCall } from "./frame.js";
import { afterStep, withAssumptions, withStore } from "./path.js";
import type { Run } from "./run.js";
import { truthOf } from "./truth.js";
import { only, unknown, type Value } from "./values.js";
import { cellOf } from "./variables.js";

export function defer(run: Run, call: Expression): void {
  const isRegistered = { initial: only(false) };
  if (run.tracksPaths) run.write(isRegistered, only(true));
  run.frame.deferred.push({ call, path: run.path, isRegistered });
}

/** Follows the deferred calls of a function that has returned these results, and gives the results after them. */
export function runDeferred(run: Run, results: readonly Value[]): readonly Value[] {
  const { deferred, isTail, syntax } = run.frame;
  if (deferred.length === 0 || !run.path.scenarios) return results;
  const cells = syntax?.results.map((local) => (local.name === "_" ? undefined : cellOf(run, local))) ?? [];
  const current = () => results.map((result, index) => (cells[index] ? run.read(cells[index]) : result));
  cells.forEach((cell, index) => cell && run.write(cell, results[index] ?? unknown()));

  const { path, isDeferred } = run;
  run.isDeferred = true;
  for (const each of deferred.toReversed()) {
    if (run.tracksPaths) followIfRegistered(run, each);
    else followAside(run, each, path);
    if (isTail && cells[0]) run.observer.amended?.(current());
  }
  run.isDeferred = isDeferred;
  if (run.tracksPaths) return current();
  run.path = afterStep(path, run.path.last);
  return results;
}

function followIfRegistered(run: Run, { call, isRegistered }: DeferredCall): void {
  const origin = run.path;
  const [registered, skipped] = run.branch(truthOf(run.read(isRegistered)), call.line);
  run.path = registered;
  if (registered.scenarios) evaluateAll(run, call, 0);
  run.join(origin, [run.path, skipped]);
}

/**
 * Without provenance, an error that a deferred call may put into a result would blur every error that the
 * function returns. So the call sees the function's last state, and what it assigns is dropped.
 */
function followAside(run: Run, { call, path }: DeferredCall, exit: Run["path"]): void {
  run.path = afterStep(withAssumptions(withStore(path, exit.store), undefined), run.path.last);
  evaluateAll(run, call, 0);
}
