// The conditions that a statement runs under, as the text of its function shows them.
import type { Expression, Func, If, Statement, Switch } from "./ast.js";

export interface Condition {
  readonly statement: If | Switch;
  /** Absent for a case that is no single boolean: one of a `select`, or of a switch with a subject. */
  readonly test?: Expression;
  /** How the test came out on the way. */
  readonly holds: boolean;
  /** The statement lies inside it. Otherwise it is an earlier `if` whose body leaves the block. */
  readonly encloses: boolean;
}

/** In the order in which they are tested. Those around a function literal are not among the literal's own. */
export function conditionsOn({ body }: Func, target: Statement): Condition[] {
  return within(body, target) ?? [];
}

function within(block: readonly Statement[], target: Statement): Condition[] | undefined {
  const passed: Condition[] = [];
  for (const statement of block) {
    const inner = statement === target ? [] : inside(statement, target);
    if (inner) return [...passed, ...inner];
    if (statement.kind === "if" && leaves(statement.then)) {
      passed.push({ statement, test: statement.condition, holds: false, encloses: false });
    }
  }
  return undefined;
}

function inside(statement: Statement, target: Statement): Condition[] | undefined {
  if (target.line < statement.line || statement.endLine < target.line) return undefined;
  if ("init" in statement && statement.init === target) return [];
  if (statement.kind === "block" || statement.kind === "for") return within(statement.body, target);
  if (statement.kind === "switch") return inCases(statement, target);
  if (statement.kind !== "if") return undefined;

  const inThen = within(statement.then, target);
  const inner = inThen ?? within(statement.otherwise, target);
  return inner && [{ statement, test: statement.condition, holds: inThen !== undefined, encloses: true }, ...inner];
}

function inCases(statement: Switch, target: Statement): Condition[] | undefined {
  const { cases, subject, on } = statement;
  for (const [index, taken] of cases.entries()) {
    const inner = within(taken.body, target);
    if (!inner) continue;
    if (subject || on !== "value") return [{ statement, holds: true, encloses: true }, ...inner];
    // The default is tried last, wherever it stands.
    const tried = taken.values.length === 0 ? cases.filter((each) => each !== taken) : cases.slice(0, index + 1);
    const conditions = tried
      .filter(({ values }) => values.length > 0)
      .map((each) => ({
        statement,
        test: each.values.length === 1 ? each.values[0] : undefined,
        holds: each === taken,
        encloses: true,
      }));
    return [...conditions, ...inner];
  }
  return undefined;
}

function leaves(block: readonly Statement[]): boolean {
  return /^(return|break|continue|goto)$/.test(block.at(-1)?.kind ?? "");
}
