// Recognises what a condition is about: the objects being converted, an error, or how the program is set up.
import { lastName, spell } from "../../../lang/go/index.js";
import type { Expression, Func, Local, Statement, Syntax } from "../../../lang/go/index.js";
import type { Frame } from "../../../lang/go/interpret/index.js";
import { remember } from "../../../model/index.js";
import { nodesOf, type ModuleCode } from "./module-code.js";
import { definingNodesOf, localOf } from "./words.js";

const OBJECT_TYPE =
  /^(Unstructured|Object|ObjectMeta|RNode|Service|Certificate|\w+WebhookConfiguration|CustomResourceDefinition)(List)?$/;
const OBJECT_PART = /^(Get)?(Kind|Annotations|GroupVersionKind|DeletionTimestamp)$/;
const ERROR = /^err|Err(or)?$/;
const MAKES_ERROR = /^(fmt\.Errorf|\w*errors\.\w+)$/;

/** An expression, and the call in which it is evaluated. */
export interface BoundExpression {
  readonly expression: Expression;
  readonly frame: Frame;
}

/** The conditions on which a statement branches. */
export function conditionsOf(statement: Statement): readonly Expression[] {
  if (statement.kind === "if") return [statement.condition];
  return statement.kind === "switch" && !statement.subject ? statement.cases.flatMap(({ values }) => values) : [];
}

/** The simple tests that a statement makes: `a` and `b` in `if a && !b`, `ok := a || b` or a predicate's `return`. */
export function testsIn(statement: Statement, func: Func | undefined): Expression[] {
  const values = statement.kind === "assign" || statement.kind === "return" ? statement.values : [];
  const isAnswer = statement.kind === "return" && isPredicate(func);
  return [...conditionsOf(statement), ...values.filter((value) => isAnswer || isCompound(value))].flatMap(
    simpleTestsOf,
  );
}

function simpleTestsOf(condition: Expression): Expression[] {
  return isCompound(condition) ? operandsOf(condition).flatMap(simpleTestsOf) : [condition];
}

export function isCompound(condition: Expression): boolean {
  return operandsOf(condition).length > 0;
}

/** Of `!a`, `a && b`, `a || b` or `a == true`. */
function operandsOf(condition: Expression): Expression[] {
  if (condition.kind === "unary" && condition.operator === "!") return [condition.operand];
  if (condition.kind !== "binary") return [];
  const { operator, left, right } = condition;
  if (operator === "&&" || operator === "||") return [left, right];
  return isBooleanLiteral(right) ? [left] : [];
}

export function isBooleanLiteral(expression: Expression): boolean {
  return expression.kind === "name" && (expression.name === "true" || expression.name === "false");
}

export function isPredicate(func: Func | undefined): boolean {
  const [first, second] = func?.results ?? [];
  return first?.type !== undefined && lastName(first.type) === "bool" && !second;
}

/** An `if` that only returns a new error. The whole conversion fails with it, so it parts nothing. */
export function isArgumentCheck(statement: Statement | undefined): boolean {
  if (statement?.kind !== "if" || statement.otherwise.length > 0) return false;
  const last = statement.then.at(-1);
  const result = last?.kind === "return" ? last.values.at(-1) : undefined;
  return result?.kind === "call" && MAKES_ERROR.test(spell(result.callee));
}

/** Whether a statement can end its function or the program. */
export function canExit(statement: Statement): boolean {
  const ends = (node: Syntax) => node.kind === "call" && /^(panic|Exit|Fatal|Panic)/.test(lastName(node.callee) ?? "");
  return nodesOf([statement]).some((node) => node.kind === "return" || ends(node));
}

/** Whether a test looks at the objects being converted, or at an error. Such a test can go either way. */
export function isAboutObjects(code: ModuleCode, { expression, frame }: BoundExpression): boolean {
  if (expression.kind === "binary" && ERROR.test(lastName(expression.left) ?? "")) return true;
  const nodes = definingNodesOf(expression);
  code.budget.spend(nodes.length);
  // The answer of a gate may have been mixed in.
  if (nodes.some((node) => node.kind === "selector" && node.name === "Enabled")) return false;

  return nodes.some((node) => {
    const local = localOf(node);
    if (!local) return isObjectWord(node);
    const argument = argumentFor(local, frame);
    return holdsObjects(local) || changesInLoop(local, frame) || (argument && isAboutObjects(code, argument));
  });
}

function argumentFor(parameter: Local, { syntax, call, caller }: Frame): BoundExpression | undefined {
  const expression = call?.args[syntax?.parameters.indexOf(parameter) ?? -1];
  return expression && caller && { expression, frame: caller };
}

function isObjectWord(node: Syntax): boolean {
  if (node.kind !== "name" && node.kind !== "selector") return false;
  return OBJECT_TYPE.test(node.name) || OBJECT_PART.test(node.name);
}

function holdsObjects(local: Local): boolean {
  const { name, type, isParameter } = local;
  const isCollection = type?.kind === "listType" || type?.kind === "mapType";
  return ERROR.test(name) || (isParameter && isCollection) || isLoopVariable(local);
}

export function isLoopVariable(local: Local | undefined): boolean {
  return local?.sources.some(({ range }) => range) ?? false;
}

const assignedInLoops = new WeakMap<Func, ReadonlySet<Local | undefined>>();

/** Such as a `found` flag, or an index. */
function changesInLoop(local: Local, { func }: Frame): boolean {
  const syntax = func?.syntax;
  if (!syntax || local.sources.length < (local.type ? 1 : 2)) return false;
  const assigned = remember(assignedInLoops, syntax, () => {
    const inLoops = nodesOf(nodesOf(syntax.body).filter(({ kind }) => kind === "for"));
    return new Set(inLoops.flatMap((node) => (node.kind === "assign" ? node.targets.map(localOf) : [])));
  });
  return assigned.has(local);
}
