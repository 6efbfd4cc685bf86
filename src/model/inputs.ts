// What a computation read, so that its result can stand for a later tree that would read the same.
import { isDeepStrictEqual } from "node:util";
import type { Scan } from "./scan.js";

/** It must hold no scan and no file: it outlives both. */
export interface Input {
  /**
   * Reads it again, and tells whether that gives what it gave before.
   * @param mayMove Code that has only moved to other lines counts as the same.
   */
  holdsIn(scan: Scan, mayMove?: boolean): boolean;
}

/** Computations share most of their inputs. */
const verdicts = {
  exact: new WeakMap<Scan, Map<Inputs, boolean>>(),
  mayMove: new WeakMap<Scan, Map<Inputs, boolean>>(),
};

/** All that one computation read, in the order in which it first did. */
class Inputs implements Input {
  constructor(readonly parts: readonly Input[]) {}

  /** It stops at the first difference, and so reads nothing that computing anew would not. */
  holdsIn(scan: Scan, mayMove = false): boolean {
    const byScan = mayMove ? verdicts.mayMove : verdicts.exact;
    const known = byScan.get(scan) ?? new Map<Inputs, boolean>();
    byScan.set(scan, known);
    const holds = known.get(this) ?? this.parts.every((part) => part.holdsIn(scan, mayMove));
    known.set(this, holds);
    return holds;
  }
}

/** A question about a tree, and its answer in plain data that holds no line. */
class Answer<Detail> implements Input {
  /** @param basis What answering it read. While that holds, the question need not be asked again. */
  constructor(
    readonly ask: (scan: Scan, detail: Detail) => unknown,
    readonly detail: Detail,
    readonly answer: unknown,
    readonly basis?: Input,
  ) {}

  holdsIn(scan: Scan): boolean {
    return this.basis?.holdsIn(scan, true) === true || isDeepStrictEqual(this.ask(scan, this.detail), this.answer);
  }
}

/** For a task whose result holds none of the lines that these inputs gave. */
export function movable(inputs: Input | undefined): Input | undefined {
  return inputs && { holdsIn: (scan) => inputs.holdsIn(scan, true) };
}

/** Most computations read one thing or none, and need no set. */
interface Notes {
  first: Input | undefined;
  all: Set<Input> | undefined;
}

/** What may be different in the trees that a result is kept for. Nothing else need be noted as an input. */
export interface TreeDifference {
  touchesFile(path: string): boolean;
  /** A file comes or goes, in the folder or below it. The root is "". */
  touchesLayoutOf(folder: string): boolean;
}

const ANY_DIFFERENCE: TreeDifference = { touchesFile: () => true, touchesLayoutOf: () => true };

/** Absent while nothing is recorded. */
let difference: TreeDifference | undefined;
/** Of the innermost computation. It is synchronous, so no other can come between. */
let current: Notes | undefined;

/** For a process that will see trees which it does not know yet. Call it before the scan is made. */
export function startRecordingInputs(): void {
  difference = ANY_DIFFERENCE;
}

/** Records only what a known difference touches, which costs far less. No other analysis may run meanwhile. */
export async function recordingInputsFor<T>(known: TreeDifference, work: () => Promise<T>): Promise<T> {
  const outer = difference;
  difference = known;
  try {
    return await work();
  } finally {
    difference = outer;
  }
}

export function mayChange(path: string): boolean {
  return difference?.touchesFile(path) === true;
}

/** Whether an input that is read now would be noted. It spares making one. */
export function wantsInputs(): boolean {
  return current !== undefined;
}

export function wantsInputsOfFile(path: string): boolean {
  return current !== undefined && mayChange(path);
}

export function wantsLayoutOf(folder: string): boolean {
  return current !== undefined && difference?.touchesLayoutOf(folder) === true;
}

export function noteInput(input: Input | undefined): void {
  if (!input || !current || input === current.first) return;
  if (!current.first) current.first = input;
  else (current.all ??= new Set([current.first])).add(input);
}

export interface Recorded<T> {
  readonly result: T;
  /** Absent if it read nothing, or inputs are not recorded. */
  readonly inputs: Input | undefined;
}

/** What the work reads counts for the computation around it too, even if it throws. */
export function recordInputs<T>(work: () => T): Recorded<T> {
  return recordInputsOf(work, undefined);
}

/** It spares a hot path a closure. */
export function recordInputsOf<Argument, T>(work: (argument: Argument) => T, argument: Argument): Recorded<T> {
  if (!difference) return { result: work(argument), inputs: undefined };
  const outer = current;
  const notes: Notes = { first: undefined, all: undefined };
  let inputs: Input | undefined;
  let result: T;
  current = notes;
  try {
    result = work(argument);
  } finally {
    current = outer;
    inputs = notes.all ? new Inputs([...notes.all]) : notes.first;
    noteInput(inputs);
  }
  return { result, inputs };
}

/** For work whose caller notes something narrower in place of what it reads. */
export function withoutNoting<T>(work: () => T): T {
  const outer = current;
  current = undefined;
  try {
    return work();
  } finally {
    current = outer;
  }
}

/**
 * Notes only the answer, so that a change to what the question reads counts only if it changes that.
 * @param ask It must be no closure, and its answer plain data that holds no line.
 */
export function answerTo<Detail, T>(ask: (scan: Scan, detail: Detail) => T, scan: Scan, detail: Detail): T {
  if (!current) return ask(scan, detail);
  // Most questions read nothing that a known difference touches, and then there is nothing to keep.
  if (difference !== ANY_DIFFERENCE) return costlyAnswerTo(ask, scan, detail);
  const answer = withoutNoting(() => ask(scan, detail));
  noteInput(new Answer(ask, detail, answer));
  return answer;
}

/** Like `answerTo`, for a question that costs more to ask again than what it read costs to keep. */
export function costlyAnswerTo<Detail, T>(ask: (scan: Scan, detail: Detail) => T, scan: Scan, detail: Detail): T {
  if (!current) return ask(scan, detail);
  const { result, inputs } = withoutNoting(() => recordInputs(() => ask(scan, detail)));
  if (inputs) noteInput(new Answer(ask, detail, result, inputs));
  return result;
}
