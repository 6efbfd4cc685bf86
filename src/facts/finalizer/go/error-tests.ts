// What the conditions around a `return` say of a call: that it failed, or that what it looked for is gone.
import {
  isNil,
  lastName,
  someNode,
  type Call,
  type Condition,
  type Expression,
  type Local,
} from "../../../lang/go/index.js";
import { asksIfGone, isNamedLikeError } from "../../controllers/go/index.js";

export interface TestedCall {
  readonly because: "gone" | "failed";
  readonly call: Call;
  /** The expression in the condition that has the call's error, or its nil result. */
  readonly subject: Expression;
}

type Claim = { readonly says: "gone" | "failed" | "not gone" | "succeeded"; readonly subject: Expression };

/** Undefined if the innermost condition says anything else. */
export function testedCallOf(conditions: readonly Condition[]): TestedCall | undefined {
  const innermost = conditions.findLast(({ encloses }) => encloses);
  const claim = innermost?.test && claimOf(innermost.test, innermost.holds);
  const call = claim && callBehind(claim.subject);
  if (!call || (claim.says !== "gone" && claim.says !== "failed")) return undefined;
  const { subject } = claim;
  if (claim.says === "gone") return { because: "gone", call, subject };

  // Other tests of the same error may have left only one sort of it.
  const others = conditions.filter(
    (each) => each !== innermost && each.statement.endLine >= call.line && mentions(each.test, localOf(subject)),
  );
  const remains = others.map(whatRemains);
  if (remains.includes(undefined)) return undefined;
  return { because: remains.includes("gone") ? "gone" : "failed", call, subject };
}

/** After `if !IsNotFound(err) { return err }` an error means gone, and after `if !errors.Is(err, x) {…}` a wait. */
function whatRemains({ test, holds }: Condition): "gone" | "failed" | undefined {
  if (!test) return undefined;
  const claim = claimOf(test, holds);
  if (claim) return claim.says === "gone" ? "gone" : "failed";
  if (claimOf(test, !holds)?.says === "failed") return "gone";
  const isNegated = someNode([test], (node) => node.kind === "unary" && node.operator === "!");
  return holds || isNegated || (test.kind === "binary" && test.operator === "!=") ? undefined : "failed";
}

function claimOf(test: Expression, holds: boolean): Claim | undefined {
  if (test.kind === "unary" && test.operator === "!") return claimOf(test.operand, !holds);
  if (test.kind === "call") {
    const [subject] = test.args;
    const isAsked = subject && asksIfGone(lastName(test.callee) ?? "");
    return isAsked ? { says: holds ? "gone" : "not gone", subject } : undefined;
  }
  if (test.kind !== "binary") return undefined;
  const { operator, left, right } = test;
  if (operator === "==" || operator === "!=") {
    return isNil(right) ? nilClaimOf(left, holds === (operator === "==")) : undefined;
  }
  if (operator !== "&&" && operator !== "||") return undefined;

  const claims = [claimOf(left, holds), claimOf(right, holds)];
  if (claims.includes(undefined)) return undefined;
  const strongest = claims.find((each) => each?.says === "gone") ?? claims.find((each) => each?.says === "failed");
  const doBothHold = holds === (operator === "&&");
  return doBothHold || claims.every((each) => each?.says === "gone" || each?.says === "failed") ? strongest : undefined;
}

function nilClaimOf(operand: Expression, isNil: boolean): Claim | undefined {
  const ignored = ignoredIfNotFound(operand);
  if (ignored) return isNil ? undefined : { says: "failed", subject: ignored };
  if (operand.kind !== "name" || !operand.local) return undefined;
  if (isNamedLikeError(operand.name)) return { says: isNil ? "succeeded" : "failed", subject: operand };
  return { says: isNil ? "gone" : "not gone", subject: operand };
}

/** The `err` of `client.IgnoreNotFound(err)`. */
export function ignoredIfNotFound(expression: Expression | undefined): Expression | undefined {
  const isIgnoring = expression?.kind === "call" && /^ignore\w*NotFound/i.test(lastName(expression.callee) ?? "");
  return isIgnoring ? expression.args[0] : undefined;
}

/** The call itself, or the one that a variable was last given. */
function callBehind(subject: Expression): Call | undefined {
  const value = localOf(subject)?.sources.findLast((source) => source.value.line <= subject.line)?.value ?? subject;
  const ignored = ignoredIfNotFound(value);
  if (ignored) return ignored.kind === "call" ? ignored : undefined;
  return value.kind === "call" ? value : undefined;
}

function localOf(expression: Expression): Local | undefined {
  return expression.kind === "name" ? expression.local : undefined;
}

function mentions(test: Expression | undefined, local: Local | undefined): boolean {
  if (!test || !local) return false;
  return someNode([test], (node) => node.kind === "name" && node.local === local);
}
