import type { Expression, If, Statement, Switch } from "../index.js";
import { executeAssignment } from "./assignments.js";
import { defer } from "./deferred.js";
import { asType, evaluate, evaluateAll, hasType } from "./expressions.js";
import type { Frame } from "./frame.js";
import { breakTo, catching, continueTo, FALLTHROUGH, jump, targetsFor } from "./jumps.js";
import { executeLoop } from "./loops.js";
import { assume } from "./narrowing.js";
import { equal } from "./operators.js";
import { withAssumptions, type Path } from "./path.js";
import type { Run } from "./run.js";
import { EITHER, or, truthOf, type Truth } from "./truth.js";
import {
  alternativeOf,
  isNonZero,
  ObjectValue,
  only,
  unknown,
  ZERO,
  type Alternative,
  type UnresolvedTest,
  type Value,
} from "./values.js";
import { declare, readLocal } from "./variables.js";

export function execute(run: Run, statements: readonly (Statement | undefined)[]): void {
  const { frame } = run;
  const enclosing = frame.statement;
  for (const statement of statements) {
    if (!statement || (!run.path.scenarios && statement.kind !== "label")) continue;
    run.budget.descend();
    run.line = statement.line;
    frame.statement = statement;
    run.observer.beforeStatement?.(statement);
    executeOne(run, statement);
    run.budget.ascend();
  }
  frame.statement = enclosing;
}

function executeOne(run: Run, statement: Statement): void {
  switch (statement.kind) {
    case "expression":
    case "go":
      return void evaluateAll(run, statement.value, 0);
    case "defer":
      return defer(run, statement.value);
    case "assign":
      return executeAssignment(run, statement);
    case "block":
      return execute(run, statement.body);
    case "if":
      return executeIf(run, statement);
    case "for":
      return executeLoop(run, statement);
    case "switch":
      return executeSwitch(run, statement);
    case "return":
      return executeReturn(run, statement.values);
    case "break":
      return jump(run, breakTo(statement.label));
    case "continue":
      return jump(run, continueTo(statement.label));
    case "fallthrough":
      return jump(run, FALLTHROUGH);
    case "goto":
      return executeGoto(run, statement.label ?? "", statement.line);
    case "label":
      return arriveAt(run, statement.label ?? "");
  }
}

function executeGoto(run: Run, label: string, line: number): void {
  const isBackward = run.frame.syntax?.body.some((s) => s.kind === "label" && s.label === label && s.line < line);
  if (isBackward) run.recordUnresolved(`it goes back to ${label}, which is not followed again`, ["branch"]);
  jump(run, label);
}

function arriveAt(run: Run, label: string): void {
  const { jumps } = run.frame;
  const arriving = jumps?.get(label);
  jumps?.delete(label);
  if (arriving) run.join(withAssumptions(run.path, undefined), [run.path, ...arriving]);
}

function executeReturn(run: Run, written: readonly Expression[]): void {
  const { frame, line } = run;
  const values = returnedValues(run, written);
  run.line = line;
  if (!run.path.scenarios) return;
  run.observer.returned?.(values);
  frame.exits.push({ path: run.path, values: run.onlyLists ? withPlainError(frame, values) : values });
  run.endPath();
}

/** Which error a function returns chooses no request. One stands for them all, and so its callers have few to test. */
function withPlainError(frame: Frame, values: readonly Value[]): readonly Value[] {
  const position = (frame.syntax?.results.length ?? 0) - 1;
  const type = frame.syntax?.results[position]?.type;
  if (type?.kind !== "name" || type.name !== "error") return values;
  frame.anyError ??= new ObjectValue();
  const { anyError } = frame;
  const plain = (each: Alternative) =>
    each.atom === ZERO ? each : alternativeOf(anyError, each.scenarios, undefined, isNonZero(each));
  const results = values.slice();
  results[position] = values[position]?.map(plain) ?? only(anyError);
  return results;
}

function returnedValues(run: Run, written: readonly Expression[]): readonly Value[] {
  const { syntax, isTail } = run.frame;
  const results = syntax?.results ?? [];
  const first = written[0];
  if (!first) return results.map((local) => (local.name === "_" ? unknown() : readLocal(run, local)));
  if (written.length > 1) return written.map((value) => evaluate(run, value));
  return evaluateAll(run, first, results.length, isTail).slice(0, results.length);
}

function executeIf(run: Run, { init, condition, then, otherwise, line }: If): void {
  if (init) execute(run, [init]);
  const truth = truthOf(evaluate(run, condition));
  const { path: origin, effectCount } = run;
  const [yes, no] = run.branch(truth, line);
  const whenTrue = assume(run, yes, condition, true);
  const whenFalse = assume(run, no, condition, false);
  run.path = whenTrue;
  execute(run, then);
  const afterThen = run.path;
  run.path = whenFalse;
  if (otherwise.length > 0) execute(run, otherwise);
  const ends = [afterThen, run.path];
  run.join(origin, ends);
  if (truth.unresolved && decides(run, effectCount, ends)) run.observer.onUnresolved?.(truth.unresolved, origin);
}

/** Whether a test ends one of its branches, or decides whether something is done. */
function decides(run: Run, effectsBefore: number, ends: readonly Path[]): boolean {
  return run.effectCount > effectsBefore || ends.some(({ scenarios }) => !scenarios);
}

function executeSwitch(run: Run, statement: Switch): void {
  execute(run, [statement.init]);
  const subject = statement.subject && evaluate(run, statement.subject);
  const origin = run.path;

  // The default is tried last, wherever it stands.
  let unresolved: UnresolvedTest | undefined;
  const entries = statement.cases.map(({ values, line }) => {
    if (values.length === 0 && statement.on !== "channel") return undefined;
    const tests = values.map((value) => matches(run, statement, subject, value));
    const truth = tests.length > 0 ? tests.reduce(or) : EITHER;
    unresolved ??= truth.unresolved;
    const [taken, rest] = run.branch(truth, line);
    const condition = !subject && values.length === 1 ? values[0] : undefined;
    const entry = condition ? assume(run, taken, condition, true) : taken;
    run.path = condition ? assume(run, rest, condition, false) : rest;
    return entry;
  });
  const { path: unmatched, effectCount } = run;

  const ends = entries.includes(undefined) ? [] : [unmatched];
  const broken = catching(run, targetsFor(breakTo, statement.label), () => {
    let fallen: Path[] = [];
    statement.cases.forEach(({ alias, body }, index) => {
      const entry = entries[index] ?? unmatched;
      run.path = entry;
      if (fallen.length > 0) run.join(origin, [entry, ...fallen]);
      if (alias) declare(run, alias, asType(subject ?? unknown(), run.frame.typeOf(alias.type)()));
      fallen = catching(run, [FALLTHROUGH], () => execute(run, body));
      ends.push(run.path);
    });
  });
  run.join(origin, [...ends, ...broken]);
  if (unresolved && decides(run, effectCount, ends)) run.observer.onUnresolved?.(unresolved, origin);
}

function matches(run: Run, { on }: Switch, subject: Value | undefined, written: Expression): Truth {
  if (on === "type") return hasType(run, subject ?? [], run.frame.typeOf(written)());
  const value = evaluate(run, written);
  return subject ? equal(run, subject, value) : truthOf(value);
}
