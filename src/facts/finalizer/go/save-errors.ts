// Follows the error of each write of the object, to tell those that nothing but a logger ever gets.
import type { Assignment, Expression, Local } from "../../../lang/go/index.js";
import {
  ListValue,
  ObjectValue,
  only,
  ZERO,
  type Alternative,
  type ExternalCall,
  type Frame,
  type Run,
  type Value,
} from "../../../lang/go/interpret/index.js";
import { ALL_SCENARIOS, remember, type DeadStore, type InFunction, type Step } from "../../../model/index.js";
import { asksIfGone, isNamedLikeLogging, wrapsErrors } from "../../controllers/go/index.js";

export class SaveError extends ObjectValue {
  /** It can reach the controller, or code that we can't follow. */
  escapes = false;

  /** @param last The outermost call that has returned it so far, and the frame that made the call. */
  constructor(
    call: ExternalCall,
    readonly write: Step,
    public last: InFunction & { readonly frame: Frame },
  ) {
    super({ call, isSet: true });
  }
}

export interface Outcome {
  readonly error: SaveError;
  /** The error on the paths through `failed`, and nil on the others. */
  readonly value: Value;
  readonly succeeded: Step;
  readonly failed: Step;
}

export class SaveErrors {
  readonly #held = new WeakMap<ObjectValue, readonly SaveError[]>();
  #stores: { readonly store: DeadStore; readonly error: SaveError; readonly local: Local }[] = [];
  #isAnyMade = false;

  constructor(readonly run: Run) {}

  get deadStores(): DeadStore[] {
    return this.#stores.filter(({ error }) => !error.escapes).map(({ store }) => store);
  }

  /** Splits the path by whether a write fails, so that a search can follow either side. */
  outcomeOf(call: ExternalCall, write: Step): Outcome {
    const { run } = this;
    const { path: origin, frame } = run;
    this.#isAnyMade = true;
    const error = new SaveError(call, write, { ...inFunction(frame, call.at.line), frame });
    const [failing, succeeding] = run.branch({ yes: ALL_SCENARIOS, no: ALL_SCENARIOS }, call.at.line);
    const value = run.mergeValues([only(error), only(ZERO)], run.join(origin, [failing, succeeding]));
    return { error, value, succeeded: succeeding.last, failed: failing.last };
  }

  /** The errors that a value is, wraps or lists. */
  in(value: Value): SaveError[] {
    if (!this.#isAnyMade || !value.some(mayHoldError)) return [];
    return value.flatMap(({ atom }) => {
      if (atom instanceof ListValue) return atom.items.flatMap((item) => this.in(item.value));
      return atom instanceof ObjectValue ? remember(this.#held, atom, () => this.#inObject(atom)) : [];
    });
  }

  #inObject(object: ObjectValue): SaveError[] {
    if (object instanceof SaveError) return [object];
    const { call, builtAt } = object.origin;
    const fields = builtAt ? [...object.fields.values()].map(({ initial }) => initial) : [];
    const parts = call && wrapsErrors(call) ? call.args : fields;
    return [...new Set(parts.flatMap((part) => this.in(part)))];
  }

  escape(value: Value): void {
    for (const error of this.in(value)) error.escapes = true;
  }

  noteCall(call: ExternalCall): void {
    if (!this.#isAnyMade || isNamedLikeLogging(call.name) || asksIfGone(call.name) || wrapsErrors(call)) return;
    for (const arg of call.args) this.escape(arg);
  }

  noteEvaluated(expression: Expression, values: readonly Value[]): void {
    const { frame, isDeferred } = this.run;
    const errors = this.#isAnyMade ? values.flatMap((value) => this.in(value)) : [];
    if (errors.length === 0) return;

    if (expression.kind === "name") {
      this.#stores = this.#stores.filter(({ local, error }) => local !== expression.local || !errors.includes(error));
    }
    for (const error of expression.kind === "call" ? errors : []) {
      if (isCallerOf(frame, error.last.frame)) error.last = { ...inFunction(frame, expression.line), frame };
    }
    // Of `channel <- err`, the syntax keeps only the value.
    const { statement, file } = frame;
    const isWhole = statement?.kind === "expression" && statement.value === expression;
    if (isWhole && file.source.line(statement.line)?.includes("<-")) this.escape(values.flat());
    if (statement?.kind === "assign") {
      for (const [target, value] of assignedBy(statement, expression, values)) {
        this.#noteAssignment(target, value, isDeferred);
      }
    }
  }

  #noteAssignment(target: Expression, value: Value, isDeferred: boolean): void {
    const { frame } = this.run;
    const { local, owner } = variableBehind(target, frame) ?? {};
    if (!local || !owner) return target.kind === "name" && target.name === "_" ? undefined : this.escape(value);
    // A function that is past its last statement is running its deferred calls.
    if (!isDeferred || owner.statement) return target.kind === "name" ? undefined : this.escape(value);
    const results = owner.syntax?.results ?? [];
    if (results.includes(local)) return this.escape(value);

    const { name } = local;
    const shadowsResult = results.some((result) => result.name === name);
    const variable = { name, at: owner.file.at(local) };
    const where = { at: frame.file.at(target), func: owner.func?.name ?? "" };
    for (const error of this.in(value)) {
      this.#stores.push({ store: { ...where, write: error.write, variable, shadowsResult }, error, local });
    }
  }
}

/** It is asked of every expression's value, and most are fields and constants. */
function mayHoldError({ atom }: Alternative): boolean {
  return atom instanceof ObjectValue
    ? (atom.origin.call ?? atom.origin.builtAt) !== undefined
    : atom instanceof ListValue;
}

function inFunction({ file, func }: Frame, line: number): InFunction {
  return { at: file.at({ line }), func: func?.name ?? "" };
}

function isCallerOf(frame: Frame, { caller }: Frame): boolean {
  return caller !== undefined && (caller === frame || isCallerOf(frame, caller));
}

/** The targets that get the results of one of an assignment's expressions. */
function assignedBy(statement: Assignment, expression: Expression, results: readonly Value[]): [Expression, Value][] {
  const { targets, values } = statement;
  const first = values.indexOf(expression);
  if (first < 0) return [];
  return (values.length === 1 ? targets : targets.slice(first, first + 1)).map((target, index) => [
    target,
    results[index] ?? [],
  ]);
}

/** The variable of `err = …`, or of `*into = …` in a function that is called with `&err`. */
function variableBehind(target: Expression, frame: Frame): { local: Local; owner: Frame } | undefined {
  if (target.kind === "unary") {
    const { operand } = target;
    const position = frame.syntax?.parameters.findIndex((local) => operand.kind === "name" && operand.local === local);
    const given = frame.call?.args[position ?? -1];
    return given?.kind === "unary" && frame.caller ? variableBehind(given.operand, frame.caller) : undefined;
  }
  if (target.kind !== "name" || !target.local) return undefined;
  return { local: target.local, owner: frame.ownerOf(target.local) ?? frame };
}
