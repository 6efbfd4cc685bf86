// The code around an add: which conditions it sits under, and where a deletion test could go.
import {
  conditionsOn,
  lastName,
  resolveType,
  spell,
  type Condition,
  type Expression,
  type GoFile,
} from "../../../lang/go/index.js";
import { truthOf, type Frame, type Run, type Value } from "../../../lang/go/interpret/index.js";
import { WITHOUT_FINALIZER, type Fix } from "../../../model/index.js";
import { isResultType } from "../../controllers/go/index.js";

export interface AddSite {
  readonly isConditional: boolean;
  readonly guardFix: () => Fix | undefined;
}

/** @param tested The latest value of each part of a condition. */
export function addSiteAt(run: Run, tested: ReadonlyMap<Expression, Value>): AddSite {
  // A test of the finalizer or of deletion has one answer in each of these scenarios, however it is written.
  const isOpen = ({ test }: Condition) => {
    const { yes, no } = truthOf((test && tested.get(test)) ?? []);
    return (yes & no & run.path.scenarios & WITHOUT_FINALIZER) !== 0;
  };
  const { frames } = run;
  const enclosing = frames.flatMap((frame) =>
    conditionsIn(frame).flatMap((condition) => (condition.encloses ? [{ condition, file: frame.file }] : [])),
  );
  // `if !obj.Spec.Remote { return nil }` is a condition on the add where the function does nothing else.
  const passed = frames.filter(({ func }) => /finalizer/i.test(func?.name ?? "")).flatMap(conditionsIn);
  const conditions = [...enclosing.map(({ condition }) => condition), ...passed.filter((each) => !testsError(each))];
  return {
    isConditional: run.loops.length > 0 || conditions.some(isOpen),
    // A closure would keep the whole run alive.
    guardFix: firstGuardFix.bind(undefined, enclosing),
  };
}

function conditionsIn({ syntax, statement }: Frame): Condition[] {
  return syntax && statement ? conditionsOn(syntax, statement) : [];
}

function testsError({ test }: Condition): boolean {
  return test !== undefined && /^\w*err\w* != nil$/i.test(spell(test));
}

export function returnsResult({ file, syntax }: Frame): boolean {
  const written = syntax?.results[0]?.type;
  const type = written && resolveType(file, written);
  return type?.kind === "named" && isResultType(type.id);
}

function firstGuardFix(enclosing: readonly { file: GoFile; condition: Condition }[]): Fix | undefined {
  return enclosing.flatMap(({ file, condition }) => guardFix(file, condition) ?? [])[0];
}

function guardFix(file: GoFile, { test, holds }: Condition): Fix | undefined {
  const call = holds && test?.kind === "unary" && test.operator === "!" ? test.operand : undefined;
  if (call?.kind !== "call" || lastName(call.callee) !== "ContainsFinalizer") return undefined;
  const { line } = call;
  const text = file.source.line(line) ?? "";
  const found = /![\w.]*ContainsFinalizer\(&?([\w.]+),/.exec(text);
  if (!found) return undefined;
  const guarded = `${text.slice(0, found.index)}${found[1]}.GetDeletionTimestamp().IsZero() && ${text.slice(found.index)}`;
  return {
    description: "Add the finalizer only to an object that is not being deleted",
    edits: [{ path: file.path, line, endLine: line, lines: [guarded] }],
  };
}
