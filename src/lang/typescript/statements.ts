import { ts } from "ts-morph";
import { assign, declareVariable } from "./bindings.js";
import { closureOf } from "./calls.js";
import { classOf } from "./classes.js";
import { evaluate, evaluateName } from "./expressions.js";
import { forEachItem } from "./lists.js";
import { equals, or } from "./logic.js";
import { setMember, structOf } from "./members.js";
import { type Context, nested } from "./scope.js";
import { FALSE, literal, operation, TRUE, UNDEFINED, unknown, type Value } from "./value.js";

export function executeBlock(statements: readonly ts.Statement[], context: Context): void {
  hoist(statements, context);
  executeAll(statements, context);
}

/** Declares the functions and types of a block, which can be used above the place where they stand. */
export function hoist(statements: readonly ts.Statement[], context: Context): void {
  const { scope, run } = context;
  for (const node of statements) {
    if (ts.isFunctionDeclaration(node) && node.body) {
      scope.declare(node.name?.text ?? "default", closureOf(node, context), node, run);
    } else if ((ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node)) && !scope.has(node.name.text)) {
      scope.declare(node.name.text, { type: "type-declaration", node, scope }, node, run);
    }
  }
}

function executeAll(statements: readonly ts.Statement[], context: Context): void {
  for (const statement of statements) if (context.run.isReachable) execute(statement, context);
}

export function execute(node: ts.Statement, context: Context): void {
  const { scope, run } = context;
  run.spend();
  if (ts.isExpressionStatement(node)) {
    evaluate(node.expression, context);
  } else if (ts.isVariableStatement(node)) {
    for (const declaration of node.declarationList.declarations) declareVariable(declaration, context);
  } else if (ts.isIfStatement(node)) {
    const otherwise = () => node.elseStatement && execute(node.elseStatement, context);
    run.fork(
      evaluate(node.expression, context),
      node.expression,
      () => execute(node.thenStatement, context),
      otherwise,
    );
  } else if (ts.isBlock(node)) {
    executeBlock(node.statements, nested(context));
  } else if (ts.isReturnStatement(node) || ts.isThrowStatement(node)) {
    run.exit(
      ts.isReturnStatement(node) ? "return" : "throw",
      node,
      node.expression && evaluate(node.expression, context),
    );
  } else if (ts.isBreakOrContinueStatement(node)) {
    // A loop's body is taken once for each item, so skipping to an outer loop's next item is much like leaving it.
    run.exit(node.label || ts.isBreakStatement(node) ? `break ${node.label?.text ?? ""}` : "continue", node);
  } else if (ts.isLabeledStatement(node)) {
    run.collectExits(`break ${node.label.text}`, () => execute(node.statement, context));
  } else if (ts.isIterationStatement(node, false)) {
    run.collectExits("break ", () => executeLoop(node, nested(context)));
  } else if (ts.isSwitchStatement(node)) {
    run.collectExits("break ", () => executeSwitch(node, nested(context)));
  } else if (ts.isTryStatement(node)) {
    executeTry(node, context);
  } else if (ts.isClassDeclaration(node)) {
    scope.declare(node.name?.text ?? "default", classOf(node, context), node, run);
  } else if (ts.isEnumDeclaration(node)) {
    scope.declare(node.name.text, enumOf(node, context), node, run);
  } else if (ts.isModuleDeclaration(node) && node.body && ts.isModuleBlock(node.body)) {
    scope.declare(node.name.text, namespaceOf(node.body, context), node, run);
  }
}

/** A loop over a known list is unrolled. Any other body is taken once, under an unknown condition. */
function executeLoop(node: ts.IterationStatement, context: Context): void {
  const { run } = context;
  const body = (inner: Context) => void run.collectExits("continue", () => execute(node.statement, inner));

  if (ts.isForOfStatement(node) || ts.isForInStatement(node)) {
    const source = evaluate(node.expression, context);
    forEachItem(ts.isForOfStatement(node) ? source : operation("keys", source), node, run, (item) => {
      const inner = nested(context);
      if (!ts.isVariableDeclarationList(node.initializer)) assign(node.initializer, item, inner);
      else for (const declaration of node.initializer.declarations) declareVariable(declaration, inner, item);
      body(inner);
    });
    return;
  }

  let condition: ts.Expression | undefined;
  if (ts.isForStatement(node)) {
    if (node.initializer && ts.isVariableDeclarationList(node.initializer)) {
      for (const declaration of node.initializer.declarations) declareVariable(declaration, context, unknown());
    }
    condition = node.condition;
  } else if (ts.isWhileStatement(node)) {
    condition = node.expression;
  }
  const test = condition ? evaluate(condition, context) : TRUE;
  run.fork(unknown(), node, () => run.fork(test, condition ?? node, () => body(context)));
}

function executeSwitch(node: ts.SwitchStatement, context: Context): void {
  const { run } = context;
  const subject = evaluate(node.expression, context);
  const { clauses } = node.caseBlock;
  const enterAt = (index: number) => {
    for (const clause of clauses.slice(index)) if (run.isReachable) executeBlock(clause.statements, context);
    run.exit("break ", node);
  };

  let matches: Value = FALSE;
  clauses.forEach((clause, index) => {
    if (!ts.isCaseClause(clause) || !run.isReachable) return;
    const label = evaluate(clause.expression, context);
    matches = or(matches, subject === TRUE ? label : equals(subject, label));
    if (clause.statements.length === 0 && clauses[index + 1]?.kind === ts.SyntaxKind.CaseClause) return;
    run.fork(matches, clause, () => enterAt(index));
    matches = FALSE;
  });
  const fallback = clauses.findIndex(ts.isDefaultClause);
  if (fallback !== -1 && run.isReachable) enterAt(fallback);
}

function executeTry({ tryBlock, catchClause, finallyBlock }: ts.TryStatement, context: Context): void {
  const { run } = context;
  const entry = run.path;
  if (catchClause) {
    const handle = () => {
      const inner = nested(context);
      if (catchClause.variableDeclaration) declareVariable(catchClause.variableDeclaration, inner, unknown());
      execute(catchClause.block, inner);
    };
    // Any call may throw, so the handler is reachable even if the block always returns.
    const fails = unknown();
    const thrown = run.collectExits("throw", () =>
      run.exitUnless(fails, catchClause, () => execute(tryBlock, context)),
    );
    run.fork(
      thrown.reduceRight<Value>((rest, exit) => or(exit.when, rest), fails),
      catchClause,
      handle,
    );
  } else {
    execute(tryBlock, context);
  }
  if (!finallyBlock) return;
  // It runs however the block was left.
  const after = { path: run.path, alive: run.isReachable };
  run.path = entry;
  run.isReachable = true;
  execute(finallyBlock, context);
  run.path = after.path;
  run.isReachable = after.alive && run.isReachable;
}

function enumOf(node: ts.EnumDeclaration, context: Context): Value {
  const struct = structOf(context.run);
  let next = 0;
  for (const entry of node.members) {
    const value = entry.initializer ? evaluate(entry.initializer, context) : literal(next);
    next = value.type === "literal" ? Number(value.value) + 1 : NaN;
    setMember(struct, evaluateName(entry.name, context), value, entry, context.run, TRUE);
  }
  return struct;
}

function namespaceOf(body: ts.ModuleBlock, context: Context): Value {
  const inner = nested(context, true);
  executeBlock(body.statements, inner);
  const struct = structOf(context.run);
  for (const name of inner.scope.names()) {
    setMember(struct, literal(name), inner.scope.read(name, context.run) ?? UNDEFINED, body, context.run, TRUE);
  }
  return struct;
}
