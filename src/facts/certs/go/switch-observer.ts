// Recognises feature gates, settings and tests that can't be read, and answers each as the run's scenarios say.
import { definitionOf, spell, symbolOf } from "../../../lang/go/index.js";
import type { Call, Expression, GoFile, GoFunction, GoSymbol, Statement } from "../../../lang/go/index.js";
import {
  evaluate,
  firstArgument,
  Frame,
  inScenarios,
  not,
  objectsIn,
  ObjectValue,
  only,
  Run,
  soleAtom,
  spellingOf,
  stringIn,
  truthOf,
  union,
  unknown,
  unresolvedIn,
  valueOf,
  within,
  ZERO,
  type Atom,
  type ExternalCall,
  type Observer,
  type Truth,
  type UnresolvedTest,
  type Value,
} from "../../../lang/go/interpret/index.js";
import { ALL_SCENARIOS, type Scenarios, type Switch, type SwitchStates } from "../../../model/index.js";
import { isAboutObjects, isArgumentCheck, isCompound, isLoopVariable, isPredicate, testsIn } from "./conditions.js";
import type { BoundExpression } from "./conditions.js";
import { nodesOf, type ModuleCode } from "./module-code.js";
import { settingIn, type Definition } from "./settings.js";
import { certManagerConstant, isCertText, localOf } from "./words.js";

/** Functions of libraries that give the value of their argument: `featuregate.Feature("x")`, `ptr.Deref(p, false)`. */
const KEEPS_VALUE = /^(Feature|(Bool)?Deref)$/;

/** A read of a switch that some scenario leaves open. The interpreter tells `onUnresolved` if it decides anything. */
export interface OpenRead extends UnresolvedTest {
  readonly switch: Switch;
  /** Its place among the run's reads. */
  readonly index: number;
  /** The run's `effectCount` at the time. */
  readonly effectsBefore: number;
}

export function isOpenRead(test: UnresolvedTest | undefined): test is OpenRead {
  return test !== undefined && "switch" in test;
}

export class SwitchObserver implements Observer {
  readonly run: Run;
  /** The simple tests of the statements that have been started. */
  readonly #tests = new Set<Expression>();
  readonly #latestValues = new Map<Expression, Value>();
  #latestExpression?: Expression;
  /** The expression that first gave each value: for `on := options.Wrangler`, the field. */
  readonly #sources = new Map<ObjectValue, BoundExpression>();
  readonly #constantNames = new Map<Atom, string>();
  readonly #followedCalls = new Set<Expression | undefined>();
  /** The definitions of settings that are being evaluated. */
  readonly #definitions: Expression[] = [];

  /** @param states The states of the switches in each scenario, of which there are at most 32. */
  constructor(
    protected readonly code: ModuleCode,
    protected readonly root: GoFunction,
    private readonly states: readonly SwitchStates[],
  ) {
    this.run = new Run(this, root.file, { budget: code.budget });
    this.run.path = inScenarios(
      this.run.path,
      this.#scenariosWhere(() => true),
    );
  }

  shouldEnter(func: GoFunction): boolean {
    // A call of `Enabled` is itself the switch, whoever implements it.
    if (func.name === "Enabled") return func === this.root;
    const answersForGate = func.mentions(".Enabled(") && func.signature?.results[0] !== undefined;
    return func === this.root || answersForGate || (func.mentions("bool") && isPredicate(func.signature));
  }

  global(symbol: GoSymbol): Value | undefined {
    const text = certManagerConstant(symbol);
    return text === undefined ? undefined : only(text);
  }

  call(call: ExternalCall): readonly Value[] | undefined {
    return KEEPS_VALUE.test(call.name) ? firstArgument(this.run, call) : undefined;
  }

  beforeStatement(statement: Statement): void {
    const { syntax, call } = this.run.frame;
    this.#followedCalls.add(call);
    for (const test of testsIn(statement, syntax)) this.#tests.add(test);
  }

  evaluated(expression: Expression, [computed = unknown(), ...others]: readonly Value[]): readonly Value[] {
    const { frame } = this.run;
    let value = this.#gateIn(expression) ?? (isDefault(frame.file, expression, computed) ? unknown() : computed);
    for (const object of objectsIn(value)) {
      if (!this.#sources.has(object)) this.#sources.set(object, { expression, frame });
    }
    const atom = soleAtom(value);
    const symbol = atom === undefined ? undefined : symbolOf(frame.file, expression);
    if (atom !== undefined && symbol?.path) this.#constantNames.set(atom, symbol.name);

    if (this.#tests.has(expression)) value = this.#answerTest(expression, value);
    this.#latestValues.set(expression, value);
    this.#latestExpression = expression;
    return [value, ...others];
  }

  /** A case of `switch mode { case "wrangler": … }` is a test too. */
  equal(subject: Value, candidate: Value): Truth | undefined {
    const { statement } = this.run.frame;
    const right = this.#latestExpression;
    if (statement?.kind !== "switch" || !statement.subject || !right) return undefined;
    const isCase = statement.cases.some(({ values }) => values.includes(right));
    if (!isCase || objectsIn([...subject, ...candidate]).length === 0 || unresolvedIn(subject)) return undefined;
    const test = { kind: "binary", operator: "==", left: statement.subject, right, line: right.line } as const;
    return truthOf(this.#answerTest(test, unknown()));
  }

  #latestValueOf(expression: Expression): Value {
    return this.#latestValues.get(expression) ?? [];
  }

  /** Whether a value is a named constant, as a gate is. */
  protected isNamedConstant(value: Value): boolean {
    const text = stringIn(value);
    return text !== undefined && this.#constantNames.has(text);
  }

  /** `gates.Enabled(Wrangler)`, or `features.Wrangler.Enabled()`, where a feature is an object of its own. */
  #gateIn(call: Expression): Value | undefined {
    if (call.kind !== "call" || call.callee.kind !== "selector" || call.callee.name !== "Enabled") return undefined;
    const feature = call.args.length === 0 ? symbolOf(this.run.frame.file, call.callee.operand) : undefined;
    const found = feature ? ({ kind: "setting", id: feature.id, name: feature.name } as const) : this.#gateOf(call);
    return found && this.#read(found);
  }

  #gateOf({ args: [argument, another] }: Call): Switch | undefined {
    const atom = argument && !another ? soleAtom(this.#latestValueOf(argument)) : undefined;
    const key = atom instanceof ObjectValue ? atom.origin.symbol : atom;
    if (atom === undefined || (typeof key !== "string" && typeof key !== "number")) return undefined;
    const name = this.#constantNames.get(atom) ?? String(key);
    // A gate that reaches its test through a field or a variable may be overridden on the way.
    const kind = this.#definitions.length > 0 ? "setting" : "gate";
    // The id is its value, so that two constants for one gate are one gate.
    return { kind: isLocked(this.code, name) ? "unresolved" : kind, id: `gate ${key}`, name };
  }

  /** Where the interpreter can't decide a test that is not about the objects, the test is a switch. */
  #answerTest(test: Expression, computed: Value): Value {
    const { scenarios } = this.run.path;
    const value = computed.filter((each) => each.scenarios & scenarios || !unresolvedIn([each]));
    const { yes, no } = truthOf(value);
    const undecided = yes & no & scenarios;
    if (!undecided || unresolvedIn(value) || this.#isMadeOfTests(test, value)) return value;
    const answer = this.#answerUndecided(test, within(value, undecided));
    return answer ? union([within(value, ~undecided), within(answer, undecided)]) : value;
  }

  /** Whether a test only passes on the answers of others: a predicate that was followed, or `both := a && b`. */
  #isMadeOfTests(test: Expression, value: Value): boolean {
    const definition = (localOf(test) && definitionOf(this.run.frame.file, test)?.value) ?? test;
    return objectsIn(value).length === 0 && (isCompound(definition) || this.#followedCalls.has(definition));
  }

  #answerUndecided(test: Expression, value: Value): Value | undefined {
    const { frame } = this.run;
    const atom = soleAtom(value);
    const source = (atom instanceof ObjectValue && this.#sources.get(atom)) || { expression: test, frame };
    if (isAboutObjects(this.code, source)) return undefined;
    const setting = settingIn(this.code, source.frame.file, source.expression);
    if (setting && "id" in setting) return this.#read(setting);
    if (setting && !this.#definitions.includes(setting.value)) return this.#evaluateDefinition(setting);
    if (isArgumentCheck(frame.statement)) return undefined;
    if (test.kind !== "binary" || test.operator !== "!=") return this.#read(this.#unresolved(test));
    return valueOf(not(truthOf(this.#read(this.#unresolved({ ...test, operator: "==" })))));
  }

  #evaluateDefinition({ file, func, value }: Definition): Value {
    const { run } = this;
    this.#definitions.push(value);
    this.#tests.add(value);
    const result = run.inFrame(new Frame(file, { func, caller: run.frame }), () => evaluate(run, value));
    this.#definitions.pop();
    return result;
  }

  /** Two tests are the same switch if they are spelled alike, and their variables hold the same. */
  #unresolved(test: Expression): Switch {
    const variables = nodesOf([test]).flatMap((node) => {
      if (node.kind !== "name" || !node.local) return [];
      const declaration = node.local.isParameter ? "" : `${this.run.frame.file.path}:${node.local.line}`;
      return spellingOf(soleAtom(this.#latestValueOf(node))) || declaration;
    });
    const name = spell(test);
    return { kind: "unresolved", id: [name, ...variables].join(" "), name };
  }

  #read(found: Switch): Value {
    const { run } = this;
    const on = this.#scenariosWhere((states) => states.get(found.id) === true);
    const off = this.#scenariosWhere((states) => states.get(found.id) === false);
    const open = this.#scenariosWhere((states) => !states.has(found.id));
    const unresolved: OpenRead = {
      scenarios: open,
      reason: `${found.name} may be on or off`,
      switch: found,
      index: run.switchReads++,
      effectsBefore: run.effectCount,
    };
    return union([within(only(true), on), within(only(false), off), within(unknown({ unresolved }), open)]);
  }

  #scenariosWhere(holds: (states: SwitchStates) => boolean): Scenarios {
    return this.states.reduce((found, states, index) => (holds(states) ? found | (1 << index) : found), 0);
  }
}

/**
 * A constant in a field of options is a default, which a flag or a file may replace out of our sight.
 * One in a row of a table that a loop goes through is not.
 */
function isDefault(file: GoFile, expression: Expression, value: Value): boolean {
  const atom = soleAtom(value);
  // A caller that passes nil for the objects says nothing of what the function does with some.
  if (atom === ZERO) return localOf(expression)?.isParameter === true && value[0]?.scenarios === ALL_SCENARIOS;
  const isConstant = typeof atom === "boolean" || (typeof atom === "string" && !isCertText(atom));
  return (
    isConstant &&
    expression.kind === "selector" &&
    !symbolOf(file, expression) &&
    !isLoopVariable(localOf(expression.operand))
  );
}

/** A gate that has graduated can no longer be switched. */
function isLocked(code: ModuleCode, name: string): boolean {
  const specsIn = ({ source }: GoFile) => source.text.split(`${name}:`).slice(1);
  return code
    .filesMentioning("LockToDefault")
    .flatMap(specsIn)
    .some((spec) => /^[^}]*LockToDefault:\s*true/.test(spec));
}
