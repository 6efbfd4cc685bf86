// Returns on the deletion path that answer a failed call, or a missing resource, with success.
import {
  conditionsOn,
  isNil,
  lastName,
  someNode,
  type Expression,
  type GoFile,
  type Statement,
} from "../../../lang/go/index.js";
import {
  objectsIn,
  objectsInAll,
  truthOf,
  type ExternalCall,
  type Frame,
  type Run,
  type Value,
} from "../../../lang/go/interpret/index.js";
import type { EarlyReturn, Fix, Location, Step } from "../../../model/index.js";
import { isNamedLikeError, wrapsErrors, type Reconciled } from "../../controllers/go/index.js";
import { returnsResult } from "./add-sites.js";
import { ignoredIfNotFound, testedCallOf, type TestedCall } from "./error-tests.js";

type Return = Statement & { readonly kind: "return" };

/** An early return, and what it takes to judge it once the run is over. */
export interface Candidate extends EarlyReturn {
  /** The calls that lead to its function. */
  readonly via: readonly Location[];
  /** Its function returns only an error, so its nil may mean "done" to the caller. */
  readonly isInHelper: boolean;
  /** The error may be one that the repository's code makes of a state, and no request's. */
  readonly mayBeVerdict: boolean;
}

/** @param tested The latest value of each part of a condition. */
export function earlyReturnAt(
  run: Run,
  values: readonly Value[],
  tested: ReadonlyMap<Expression, Value>,
  reconciled: Reconciled,
): Candidate | undefined {
  const { frame, path } = run;
  const { statement, syntax, file, via } = frame;
  if (statement?.kind !== "return" || !syntax || !returnsOutcome(frame)) return undefined;
  const { effect } = path.last;
  if (effect.type === "return" && effect.requeues & path.scenarios) return undefined;

  const found = testedCallOf(conditionsOn(syntax, statement));
  if (!found) return undefined;
  const isIgnoring = ignoredIfNotFound(statement.values.at(-1)) !== undefined;
  if (!isIgnoring && truthOf(values.at(-1) ?? []).yes & path.scenarios) return undefined;
  const because = isIgnoring ? "gone" : found.because;
  const sources = callsBehind(tested.get(found.subject) ?? []);
  if (!isLookup(frame, found) || isAboutObject({ ...found, because }, sources, reconciled)) return undefined;

  return {
    step: path.last,
    at: file.at(statement),
    because,
    call: { name: lastName(found.call.callee) ?? "a call", at: file.at(found.call) },
    fix: because === "failed" ? () => returnErrorFix(file, statement, found.subject) : undefined,
    via,
    isInHelper: !returnsResult(frame),
    mayBeVerdict: sources.some(wrapsErrors),
  };
}

/** `error` or `(Result, error)`. What else a helper returns is an answer for its caller to judge. */
function returnsOutcome(frame: Frame): boolean {
  const results = frame.syntax?.results ?? [];
  const last = results.at(-1)?.type;
  return last?.kind === "name" && last.name === "error" && results.length === (returnsResult(frame) ? 2 : 1);
}

/** A nil that is no error says "gone" only after `x, err := call(…)`. */
function isLookup({ syntax }: Frame, { subject, call }: TestedCall): boolean {
  if (subject.kind !== "name" || isNamedLikeError(subject.name)) return true;
  return someNode(
    syntax?.body ?? [],
    (node) => node.kind === "assign" && node.values[0] === call && node.targets.length > 1,
  );
}

/** The object's own failures bring their own events, and waiting for an owner is Cluster API's norm. */
function isAboutObject(
  { because, call }: TestedCall,
  sources: readonly ExternalCall[],
  reconciled: Reconciled,
): boolean {
  const isOwn = ({ name, args }: ExternalCall) =>
    /^GetOwner/.test(name) ||
    (/^(Get|Update|Patch)$/.test(name) && objectsInAll(args).some((object) => reconciled.is(object)));
  if (/^GetOwner/i.test(lastName(call.callee) ?? "")) return true;
  return because === "gone" ? sources.some(isOwn) : sources.length > 0 && sources.every(isOwn);
}

/** The calls that an error comes from, seen through those that wrap it. */
function callsBehind(value: Value): ExternalCall[] {
  return objectsIn(value).flatMap(({ origin: { call } }) => {
    const wrapped = call && wrapsErrors(call) ? callsBehind(call.args.at(-1) ?? []) : [];
    return wrapped.length > 0 || !call ? wrapped : [call];
  });
}

function returnErrorFix(file: GoFile, { values, endLine: line }: Return, error: Expression): Fix | undefined {
  const text = file.source.line(line) ?? "";
  const nil = /^((?:(?!\/\/).)*)\bnil(\s*(\/\/.*)?)$/.exec(text);
  if (!nil || error.kind !== "name" || !isNil(values.at(-1))) return undefined;
  return {
    description: `Return ${error.name}, so that the deletion is retried`,
    edits: [{ path: file.path, line, endLine: line, lines: [`${nil[1]}${error.name}${nil[2]}`] }],
  };
}

/** Whether a step lies inside the function that these calls lead to. */
export function isWithin({ via }: Step, calls: readonly Location[]): boolean {
  return calls.every(({ path, line }, depth) => via[depth]?.path === path && via[depth].line === line);
}
