// Recognises conditions that tie two feature gates together, such as a check at start-up that both are on.
import { lastName, type Expression, type GoFunction, type Statement } from "../../../lang/go/index.js";
import { callFunction, callValue, truthOf, type Value } from "../../../lang/go/interpret/index.js";
import { ALL_SCENARIOS, type CertPatch, type Location, type Scenarios, type Switch } from "../../../model/index.js";
import type { Callers } from "./callers.js";
import { canExit, conditionsOf, isPredicate } from "./conditions.js";
import type { ModuleCode } from "./module-code.js";
import { SwitchObserver } from "./switch-observer.js";
import { wordsOf } from "./words.js";

type Pair = readonly [Switch, Switch];

/** The states of the two gates in each scenario. */
const COMBINATIONS = [
  [false, false],
  [true, false],
  [false, true],
  [true, true],
] as const;

/** @param sites With the references of `callers`, these tell which conditions are the conversion's own. */
export function relationsAmong(
  code: ModuleCode,
  callers: Callers,
  sites: readonly Location[],
  gates: readonly Switch[],
): CertPatch["gateRelations"] {
  const conversion = [...sites, ...callers.references.map(({ func, node }) => func.file.at(node))];
  const pairs = gates.flatMap((first, index) => gates.slice(index + 1).map((second): Pair => [first, second]));
  return pairs.flatMap((pair) => {
    const direct = code.functionsMentioning(...pair.map(({ name }) => name));
    const predicates = direct.filter((func) => func.mentions("bool") && isPredicate(func.signature));
    const testers = new Set([...direct, ...code.functionsMentioning(...predicates.map(({ name }) => name))]);
    const tested = [...testers].flatMap((func) => {
      // A predicate that the module never calls may be tested by its users.
      const countsResult = predicates.includes(func) && callers.isUnused(func);
      return new RelationObserver(code, func, pair, conversion, countsResult).follow();
    });
    return [...declaredDependencies(code, pair), ...tested].map((at) => ({ gates: pair.map(({ id }) => id), at }));
  });
}

function declaredDependencies(code: ModuleCode, pair: Pair): Location[] {
  const marker = "AddDependencies(";
  return code
    .filesMentioning(marker)
    .filter(({ source }) => pair.every(({ name }) => source.mentions(name)))
    .map(({ path, source }) => ({ path, line: source.lineAt(source.text.indexOf(marker)) }));
}

class RelationObserver extends SwitchObserver {
  readonly #found: Location[] = [];

  constructor(
    code: ModuleCode,
    root: GoFunction,
    private readonly pair: Pair,
    private readonly conversion: readonly Location[],
    private readonly countsResult: boolean,
  ) {
    const statesOf = (combination: readonly boolean[]) =>
      new Map(pair.map(({ id }, gate) => [id, combination[gate] === true]));
    super(code, root, COMBINATIONS.map(statesOf));
  }

  follow(): Location[] {
    callFunction(this.run, this.root);
    return this.#found;
  }

  override evaluated(expression: Expression, computed: readonly Value[]): readonly Value[] {
    const values = super.evaluated(expression, computed);
    const [value = []] = values;
    const { run } = this;
    const { func, statement } = run.frame;
    if (func !== this.root || !statement) return values;
    if (this.#testsBoth(statement, expression, value) || this.#setsOneByOther(expression)) {
      this.#found.push(func.file.at(statement));
    }
    // Whoever gets a closure, such as the `PreRunE` of a cobra command, may call it.
    if (expression.kind === "func") {
      const { path } = run;
      callValue(run, value, [], false);
      run.path = path;
    }
    return values;
  }

  #testsBoth(statement: Statement, expression: Expression, value: Value): boolean {
    const tests = statement.kind === "return" && this.countsResult ? statement.values : conditionsOf(statement);
    if (!tests.includes(expression) || this.#guardsConversion(statement)) return false;
    // A refusal depends on the way to it too: `if !A { return nil }; if !B { return err }`.
    const isInContext = statement.kind === "switch" || canExit(statement);
    const context = isInContext ? this.run.path.scenarios : ALL_SCENARIOS;
    const { yes, no } = truthOf(value);
    return [yes, no].some((side) => dependsOn(0, side & context) && dependsOn(1, side & context));
  }

  /** Whether a statement holds part of the conversion, or can return before it. The sites' conditions cover that. */
  #guardsConversion(statement: Statement): boolean {
    const { file, syntax } = this.run.frame;
    const { endLine: end } = (canExit(statement) && syntax?.body.at(-1)) || statement;
    return this.conversion.some(({ path, line }) => path === file.path && line >= statement.line && line <= end);
  }

  /** `if gates.Enabled(A) { gates.SetFromMap(map[string]bool{string(B): true}) }` */
  #setsOneByOther(call: Expression): boolean {
    if (call.kind !== "call" || !/^(Set|Override)/.test(lastName(call.callee) ?? "")) return false;
    const words = wordsOf(this.root.file, call);
    const sets = ({ name }: Switch) => words.some((word) => word.includes(name));
    return this.pair.some((gate, index) => sets(gate) && dependsOn(1 - index, this.run.path.scenarios));
  }
}

/** Whether turning one gate of the pair on or off leads into or out of these scenarios. */
function dependsOn(gate: number, scenarios: Scenarios): boolean {
  const holds = (index: number) => (scenarios & (1 << index)) !== 0;
  return COMBINATIONS.some((_, index) => holds(index) !== holds(index ^ (1 << gate)));
}
