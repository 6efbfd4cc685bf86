// Finds the loops that start-up leaves running in goroutines. What they test is the cluster's state, and no setting.
import type { Statement } from "../../lang/go/index.js";
import type { Frame, Run } from "../../lang/go/interpret/index.js";
import type { Step } from "../../model/index.js";

/** A statement that is being followed, for as long as its frame is within it. */
interface Open {
  readonly frame: Frame;
  readonly statement: Statement;
  readonly before: Step;
}

export class BackgroundLoops {
  #open: Open[] = [];
  readonly #loops = new Map<Step, Step>();

  constructor(readonly run: Run) {}

  beforeStatement(statement: Statement): void {
    const { frame, path } = this.run;
    if (statement.kind !== "go" && !isEndless(statement)) return;
    this.#open = [...this.#open.filter(isStillOpen), { frame, statement, before: path.last }];
  }

  recorded(step: Step): void {
    const open = this.#open.filter(isStillOpen);
    const goroutine = open.findIndex(({ statement }) => statement.kind === "go");
    const loop = open.find(({ statement }, index) => goroutine >= 0 && index > goroutine && statement.kind === "for");
    if (loop) this.#loops.set(step, loop.before);
  }

  /** The latest step before the loop that a step lies in. */
  around(step: Step): Step | undefined {
    return this.#loops.get(step);
  }
}

/** `for {…}` or `for range ticker.C {…}` */
function isEndless(statement: Statement): boolean {
  return statement.kind === "for" && !statement.condition && statement.targets.length === 0;
}

function isStillOpen({ frame: { statement: current }, statement }: Open): boolean {
  return current !== undefined && statement.line <= current.line && current.endLine <= statement.endLine;
}
