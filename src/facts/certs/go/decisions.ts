// The statements at which a switch that a scenario leaves open decides whether something happens.
import type { Statement } from "../../../lang/go/index.js";
import type { Frame, Run } from "../../../lang/go/interpret/index.js";
import { remember, type Scenarios, type SwitchTest } from "../../../model/index.js";
import { isPredicate } from "./conditions.js";
import { locationIn } from "./frames.js";
import type { OpenRead } from "./switch-observer.js";

export interface Decision {
  readonly read: OpenRead;
  readonly scenarios: Scenarios;
  /** All switches that the statement tests. */
  readonly tests: readonly SwitchTest[];
}

export class Decisions {
  readonly #found: Decision[] = [];
  readonly #testsAt = new Map<Statement | undefined, SwitchTest[]>();

  constructor(private readonly run: Run) {}

  /** In the order of their reads. A test after which nothing happens decides nothing. */
  get all(): Decision[] {
    return this.#found
      .filter(({ read }) => read.effectsBefore < this.run.effectCount)
      .sort((a, b) => a.read.index - b.read.index);
  }

  /** The function that acts on the answer at hand: a predicate only passes it on. */
  get tester(): Frame | undefined {
    return this.run.frames.find(({ syntax, caller }) => syntax && (!isPredicate(syntax) || !caller?.syntax));
  }

  /** The statement at hand uses an open switch. */
  noteUse(read: OpenRead, line: number): void {
    const { tester } = this;
    if (!tester?.func) return;
    const tests = remember(this.#testsAt, tester.statement, () => []);
    if (tests.some(({ id }) => id === read.switch.id)) return;
    const testedIn = `${tester.file.path}:${tester.func.line}`;
    tests.push({ ...read.switch, at: locationIn(this.run, tester, line), testedIn });
  }

  /** What the statement at hand does in these scenarios depends on that switch. */
  add(read: OpenRead, scenarios: Scenarios): void {
    const tests = this.#testsAt.get(this.tester?.statement) ?? [];
    this.#found.push({ read, scenarios: scenarios & read.scenarios, tests });
  }
}
