import {
  type Call,
  calleeName,
  type Closure,
  isFromRuntime,
  isInert,
  type Path,
  type Program,
  stringOf,
  ts,
  unknown,
  type Value,
} from "../../../lang/typescript/index.js";
import { type Request, requestOf } from "../../typescript/requests.js";
import { registrationOf } from "./registrations.js";

/** All that a handler can do with one event. */
export interface Trace {
  /** Its arguments that may be the reconciled object, likeliest first. */
  readonly objects: readonly Value[];
  /** The calls that leave the repository, in order. */
  readonly calls: readonly TracedCall[];
  /** The repository's functions that it reaches, itself included. */
  readonly reached: ReadonlySet<Closure["node"]>;
  /** The conditions on which it branches. */
  readonly tests: ReadonlySet<Value>;
  /** False if a limit cut it short. */
  readonly isWhole: boolean;
}

export interface TracedCall extends Pick<Call, "node" | "callee" | "args" | "time"> {
  readonly path: Path;
  readonly result: Value;
  readonly request?: Request;
  readonly writes: boolean;
}

interface Handler {
  readonly callee: Value;
  readonly node: ts.Node;
  readonly objectIndexes: readonly number[];
  /** No library vouches for its clients, so a call counts as a write by its name. */
  readonly isHomeMade: boolean;
}

const WRITE_VERB = /^(apply|create|patch|replace|update|delete|evict|scale)(?![a-z])/;

export function traceOf(program: Program, { callee, node, objectIndexes, isHomeMade }: Handler): Trace {
  const args = Array.from({ length: Math.max(0, ...objectIndexes) + 1 }, unknown);
  const calls: TracedCall[] = [];
  const reached = new Set<Closure["node"]>();
  const tests = new Set<Value>();
  const isWhole = program.follow(callee, args, node, {
    enters: (call) => void reached.add(call.callee.node),
    tests: (test) => void tests.add(test),
    leaves(call, result) {
      if (registrationOf(call)) return true;
      const request = requestOf(call);
      const writes = request ? request.verb !== "read" : isHomeMade && isNamedLikeWrite(call);
      calls.push({ ...call, result, request, writes });
      return false;
    },
  });
  return { objects: objectIndexes.flatMap((index) => args[index] ?? []), calls, reached, tests, isWhole };
}

function isNamedLikeWrite(call: Call): boolean {
  const name = calleeName(call).replace(/^./, (first) => first.toLowerCase());
  if (!WRITE_VERB.test(name) || !ts.isCallExpression(call.node) || isFromRuntime(call.callee)) return false;
  const [first] = call.node.arguments;
  const editsText =
    /^replace(All)?$/.test(name) && first && (ts.isRegularExpressionLiteral(first) || stringOf(call.args[0]));
  return !editsText;
}

/** whether a call may be the reconciler's work, although it is no write that we know: an SDK's call, say. */
export function mayBeWork(call: TracedCall): boolean {
  if (call.request) return call.writes;
  return (
    call.writes ||
    (!isInert(call) && (ts.isAwaitExpression(call.node.parent) || ts.isReturnStatement(call.node.parent)))
  );
}
