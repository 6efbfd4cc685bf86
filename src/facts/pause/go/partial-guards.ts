// A partial guard is still a guard. These narrow what the language allows, so that it shows as one.
import { inScenarios, within, type Path, type Truth, type Value } from "../../../lang/go/interpret/index.js";
import type { Divergence, Scenarios } from "../../../model/index.js";
import { PAUSED_PAIRS, pausedVariantsOf } from "../scenarios.js";

/** `if paused && other { return }`: where only a pause can make a condition go one way, take it that it does. */
export function treatPartialGuardAsFull(truth: Truth, scenarios: Scenarios): Truth {
  let { yes, no } = truth;
  for (const { on: paused, off: unpaused } of PAUSED_PAIRS) {
    if (!(paused & yes & no) || !(unpaused & scenarios)) continue;
    if (!(unpaused & yes)) no &= ~paused;
    else if (!(unpaused & no)) yes &= ~paused;
  }
  return yes === truth.yes && no === truth.no ? truth : { ...truth, yes, no };
}

/**
 * If only one branch checks for pause, treat the code after the join as guarded: remove the paused scenarios
 * from the other branches. After a statement that holds if the check stopped them, and after a call if the
 * check chose what is returned.
 */
export function dropPathsThatSkipGuard(paths: readonly Path[], isReturn: boolean): readonly Path[] {
  if (paths.every(({ scenarios, divergences }) => !scenarios || divergences.size === 0)) return paths;
  let result = paths;
  for (const { on: paused } of PAUSED_PAIRS) {
    const checkedAt = ({ scenarios, divergences }: Path) => (scenarios ? (divergences.get(paused)?.index ?? 0) : 0);
    const latest = Math.max(...result.map(checkedAt));
    const goesOn = result.some((path) => checkedAt(path) === latest && path.scenarios & paused);
    if (latest === 0 || goesOn !== isReturn) continue;
    result = result.map((path) => (checkedAt(path) < latest ? inScenarios(path, path.scenarios & ~paused) : path));
  }
  return result;
}

/**
 * `if paused { if other { return } }` is `if paused && other { return }`. So a paused scenario that may have
 * returned since one of the `stoppedAt` does not come back to its unpaused counterpart.
 */
export function dropPathsThatEscapeGuard(
  paths: readonly Path[],
  stoppedAt: ReadonlyMap<Divergence, Scenarios>,
): readonly Path[] {
  const awaited = pausedVariantsOf(paths.reduce((all, { scenarios }) => all | scenarios, 0));
  return paths.map((path) => {
    let { scenarios } = path;
    for (const [paused, divergence] of path.divergences) {
      scenarios &= ~(paused & (stoppedAt.get(divergence) ?? 0) & awaited & ~pausedVariantsOf(path.scenarios));
    }
    return scenarios === path.scenarios ? path : inScenarios(path, scenarios);
  });
}

/** `if cluster != nil { stop = stop || IsPaused(…) }`: a paused scenario takes the value from the branch that checks. */
export function dropValuesThatSkipGuard(values: readonly Value[], paths: readonly Path[]): readonly Value[] {
  if (values.every((value) => value.length <= 1)) return values;
  const checked = values.map((value, index) => toldApartBy(value, paths[index]?.scenarios ?? 0));
  const anywhere = checked.reduce((all, scenarios) => all | scenarios, 0);
  return anywhere ? values.map((value, index) => within(value, ~anywhere | (checked[index] ?? 0))) : values;
}

/** The paused scenarios in which a value is not the same as in their unpaused counterparts. */
function toldApartBy(value: Value, onPath: Scenarios): Scenarios {
  const differing = value.reduce((all, { scenarios }) => all | (scenarios ^ pausedVariantsOf(scenarios)), 0);
  return differing & onPath & pausedVariantsOf(onPath);
}
