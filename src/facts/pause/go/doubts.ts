// Which of the things that could not be followed may change a reconciler's verdict.
import type { GoFunction } from "../../../lang/go/index.js";
import { apiCallsIn, isNamedLikePause, LIVE, type Scenarios, type Step } from "../../../model/index.js";
import type { GoController, Worker } from "../../controllers/go/index.js";
import { activityOf, writesReconciled } from "../activity.js";
import type { GuardFinder } from "../guard-finder.js";

/** Why a reconciler may have a guard that we can't see. */
export interface Doubt {
  /** A clause. */
  readonly reason: string;
  /** The paused scenarios that such a guard may stop. */
  readonly scenarios: Scenarios;
  /** For a test, the index of the step before it. */
  readonly after?: number;
}

export function doubtOfGuards(
  doubts: readonly Doubt[],
  { steps, stopped, unclearTest, firstWrite }: GuardFinder,
): string | undefined {
  const plausible = doubts.find(
    ({ scenarios, after }) =>
      scenarios & ~stopped && (after === undefined || (firstWrite && precedesWork(steps, after))),
  );
  if (plausible || !unclearTest) return plausible?.reason;
  return `it can't be told whether the test at ${unclearTest.path}:${unclearTest.line} skips the work or is inverted`;
}

/** A helper that the config could list is a likely guard only where it is asked before the work. */
export function doubtOfHelpers(tests: readonly Doubt[], finder: GuardFinder): string | undefined {
  const firstWork = finder.firstWorkIndex(writesReconciled);
  const isEarly = ({ scenarios, after = 0 }: Doubt) =>
    scenarios & LIVE && after < firstWork && precedesWork(finder.steps, after);
  return finder.firstWrite && tests.find(isEarly)?.reason;
}

/** Bookkeeping counts as the work of a reconciler that has done no other. */
function precedesWork(steps: readonly Step[], index: number): boolean {
  const later = new Set(steps.slice(index + 1).map(activityOf));
  if (later.has("work") || later.has("unclear")) return true;
  return later.has("bookkeeping") && !steps.some((step) => activityOf(step) === "work");
}

/** A client-go controller's event handlers are not followed, so one that speaks of pause may be a filter. */
export function doubtOfWorker({ file }: GoController, { screen }: Worker): string | undefined {
  if (screen) return `its worker asks ${screen} about each key first, which is not followed`;
  const { switches, helpers } = file.package.program.scan.settings.pause;
  const listed = [...switches, ...helpers].map((name) => name.replace(/^.*[./]/, "").toLowerCase());
  const mayFilter = (func: GoFunction) => {
    const code = func.text.replace(/\/\/.*/g, "").toLowerCase();
    return (
      /addeventhandler|queue\.add\(/.test(code) &&
      (isNamedLikePause(code) || listed.some((name) => code.includes(name)))
    );
  };
  const filter = file.package.files.flatMap(({ functions }) => functions).find(mayFilter);
  return filter && `${filter.name} may keep paused objects out of its queue`;
}

/** Why a reconciler in which no write was found may write all the same. */
export function doubtOfWrites(handsObjectTo: string | undefined, steps: readonly Step[]): string | undefined {
  if (handsObjectTo) return `it hands its object to ${handsObjectTo}, which can't be resolved`;
  return apiCallsIn(steps.filter(({ effect }) => effect.type === "unresolved")).unresolved[0]?.reason;
}
