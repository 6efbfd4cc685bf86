// Turns calls, each with the conditions on its path, into steps with the scenarios that get to them.
import { locate, stringsIn, ts, type Path, type Value } from "../../../lang/typescript/index.js";
import {
  DELETING,
  LIVE,
  remember,
  type Divergence,
  type Effect,
  type Scenarios,
  type Step,
} from "../../../model/index.js";
import type { TracedCall } from "../../controllers/typescript/trace.js";
import { PAUSE_SIGNALS, PAUSED_BY, PAUSED_PAIRS } from "../scenarios.js";
import { flip, isAlike, type Assumption, type Implication, type Signals } from "./signals.js";

interface Event {
  readonly node: ts.Node;
  readonly path: Path;
  readonly time: number;
  /** Absent if it changes nothing. */
  readonly effect?: Effect;
}

/** What is known at the end of a path. */
interface Position extends Pick<Step, "scenarios" | "divergences"> {
  readonly implications: readonly Implication[];
}

const START: Position = { scenarios: LIVE | DELETING, divergences: new Map(), implications: [] };
const WAIT: Effect = { type: "external", name: "a wait", writes: true };

export class StepBuilder {
  readonly #positions = new Map<Path | undefined, Position>([[undefined, START]]);
  /** Both sides of a test share one. Its index is the time of the test, as is that of a step. */
  readonly #divergences = new Map<Value, Divergence>();

  /** The tests of pause that are written as `if (…) return`. */
  readonly earlyExits = new Set<Divergence>();

  constructor(readonly signals: Signals) {}

  /** The evaluator keeps each call's conditions but no graph, so these steps have no `next`. */
  stepsOf(events: readonly Event[]): Step[] {
    return events.flatMap(({ node, path, time, effect: own }) => {
      const effect = isLoopTest(path) && this.#stoppedBy(path) ? WAIT : own;
      if (!effect) return [];
      const { divergences } = this.#positionAt(path);
      const scenarios = this.#scenariosAt(path);
      return { index: time, effect, at: locate(node), via: [], scenarios, deferred: false, next: [], divergences };
    });
  }

  implicationsOn(path: Path): readonly Implication[] {
    return this.#positionAt(path).implications;
  }

  /** Whether all that the conditions on a path say of an assumption is that it helps them hold. */
  holdsOnlyIf(path: Path, assumption: Assumption): boolean {
    const implications = this.implicationsOn(path).filter((each) => each.assumption === assumption);
    return implications.length > 0 && implications.every(({ makes }) => makes === "truthy");
  }

  #scenariosAt(path: Path): Scenarios {
    const state = this.holdsOnlyIf(path, "deleting") ? DELETING : LIVE | DELETING;
    const scenarios = this.#positionAt(path).scenarios & state;
    const needed = PAUSE_SIGNALS.filter((signal) => this.holdsOnlyIf(path, signal));
    return needed.reduce((all, signal) => all | (scenarios & PAUSED_BY[signal]), 0) || scenarios;
  }

  /** Works from the root down, since a long handler's path is longer than the stack allows. */
  #positionAt(path: Path): Position {
    const unseen: Path[] = [];
    for (let link: Path | undefined = path; link && !this.#positions.has(link); link = link.parent) unseen.push(link);
    for (const link of unseen.reverse()) this.#positions.set(link, this.#after(link));
    return this.#positions.get(path) ?? START;
  }

  #after(link: Path): Position {
    const before = this.#positions.get(link.parent) ?? START;
    const own = this.#implicationsOf(link);
    if (own.length === 0) return before;

    const divergence = remember(this.#divergences, link.test, () => ({ at: locate(link.node), index: link.time }));
    if (isEarlyExit(link)) this.earlyExits.add(divergence);
    const divergences = new Map(before.divergences);
    for (const { on } of PAUSED_PAIRS) if (on & before.scenarios & pausedIn(own)) divergences.set(on, divergence);
    const fresh = own.filter((a) => !before.implications.some((b) => isAlike(a, b)));
    const implications = [...before.implications, ...fresh];
    return { scenarios: before.scenarios & ~this.#stoppedBy(link), divergences, implications };
  }

  /** A condition that a pause makes fail in some circumstances counts as one that it always does. */
  #stoppedBy(link: Path): Scenarios {
    return pausedIn(this.#implicationsOf(link).filter(({ makes }) => makes === "falsy" || isLoopTest(link)));
  }

  #implicationsOf({ test, holds }: Path): readonly Implication[] {
    return holds ? this.signals.of(test) : flip(this.signals.of(test));
  }
}

function pausedIn(implications: readonly Implication[]): Scenarios {
  const signals = PAUSE_SIGNALS.filter((signal) => implications.some(({ assumption }) => assumption === signal));
  return signals.reduce((all, signal) => all | PAUSED_BY[signal], 0);
}

/** `while (paused) await sleep(…)` holds up the work, although the work is outside it. */
function isLoopTest({ node }: Path): boolean {
  return !ts.isSourceFile(node) && ts.isWhileStatement(node.parent) && node.parent.expression === node;
}

function isEarlyExit({ node }: Path): boolean {
  const statement = ts.isSourceFile(node) || !ts.isIfStatement(node.parent) ? undefined : node.parent.thenStatement;
  const last = statement && ts.isBlock(statement) ? statement.statements.at(-1) : statement;
  return last !== undefined && (ts.isReturnStatement(last) || ts.isThrowStatement(last));
}

/** Only a client that we know vouches for a write. */
export function effectOf(call: TracedCall): Effect {
  const { request, node } = call;
  if (!request) return { type: "external", name: "a call", writes: "unknown" };
  const verb = request.verb === "create" || request.verb === "delete" ? request.verb : "patch";
  const unknown = { client: "unknown", onReconciled: false, via: [] } as const;
  return { type: "api", call: { ...unknown, verb, isBookkeeping: isBookkeeping(call), at: locate(node) } };
}

const BOOKKEEPING_FIELD = /^\/?(status|metadata\/(finalizers|ownerReferences))\b/;

/** Status, finalizers and owner references may be written before the guard. */
function isBookkeeping({ request }: TracedCall): boolean {
  if (!request?.body || request.verb === "create" || request.verb === "delete") return request?.isBookkeeping ?? false;
  const { body } = request;
  const pointers = body.type === "list" ? [...stringsIn([body])].map(({ value }) => value) : pointersIn(body);
  const changed = pointers.filter(
    (pointer) =>
      pointer.startsWith("/") && !/^\/(apiVersion|kind|metadata\/(name|namespace|resourceVersion))$/.test(pointer),
  );
  return (
    request.isBookkeeping === true ||
    (changed.length > 0 && changed.every((pointer) => BOOKKEEPING_FIELD.test(pointer)))
  );
}

/** The fields that a merge patch sets, as JSON pointers down to those of `metadata`. */
function pointersIn(body: Value, prefix = ""): string[] {
  if (body.type !== "struct") return [];
  return [...body.slots].flatMap(([name, { value }]) =>
    name === "metadata" && prefix === "" ? pointersIn(value, "/metadata") : [`${prefix}/${name}`],
  );
}
