// Recognises code that drops Certificates from a list, or inject annotations from a map, by testing each in turn.
// It is followed twice, for an item that is cert-manager's and for one that is not. A filter treats them differently.
import { lastName, spell, walk, withoutPointer } from "../../../lang/go/index.js";
import type { Expression, GoType, Loop, Statement, Syntax } from "../../../lang/go/index.js";
import {
  callValue,
  execute,
  Frame,
  mayBeFunction,
  objectsIn,
  ObjectValue,
  only,
  stringIn,
  truthOf,
  unknown,
  valuesIn,
  type ExternalCall,
  type Run,
  type Value,
} from "../../../lang/go/interpret/index.js";
import { remember, type Scenarios } from "../../../model/index.js";
import { CERT_MANAGER_PACKAGE, CERT_MANAGER_TEXT, localOf } from "./words.js";

const MEMBERSHIP_TEST = /^(Has|Contains|HasPrefix|HasSuffix|EqualFold)$/;
const DROPS_MATCHES = /^(DeleteFunc|Reject|OmitBy|Remove\w*|Drop\w*|Without\w*|Exclude\w*|Strip\w*|FilterOut\w*)$/i;
const KEEPS_MATCHES = /^(Filter\w*|PickBy|Keep\w*|Select\w*)$/i;
const TYPE_OF_OBJECT = /Kind|Group|APIVersion/i;
const MAX_NESTING = 2;

export interface Filtering {
  /** Those in which it drops what is cert-manager's. */
  readonly scenarios: Scenarios;
  /** If not, it tests the keys of annotations. */
  readonly dropsCertificates: boolean;
}

/** The scenarios in which one turn of a loop may get to some statements, and may end without doing so. */
interface Turn {
  reaches: Scenarios;
  skips: Scenarios;
}

export class Filters {
  /** While code is followed for a supposed item: whose that is, and what the code has asked about it. */
  #supposed?: { readonly isCertManager: boolean; readonly asked: Set<"object" | "annotation"> };
  #watched?: { readonly statements: ReadonlySet<Syntax>; readonly continues: ReadonlySet<Syntax>; readonly turn: Turn };
  readonly #keys = new Map<ObjectValue, Value[]>();

  constructor(private readonly run: Run) {}

  get isSupposing(): boolean {
    return this.#supposed !== undefined;
  }

  /** Undefined if the loop never asks whether an item is cert-manager's. */
  inLoop(loop: Loop): Filtering | undefined {
    const { keeps, deletions, continues } = statementsOf(loop);
    const compare = (statements: readonly Syntax[], drops: (certManager: Turn, other: Turn) => Scenarios) =>
      this.#compare(() => this.#followTurn(loop, new Set(statements), continues), drops);
    const found = [
      ...deletions.map((deletion) => compare([deletion], (certManager, other) => certManager.reaches & ~other.reaches)),
      ...[...keeps.values()].map((statements) => compare(statements, leftBehind)),
    ].filter((filtering) => filtering !== undefined);
    if (found.length === 0) return undefined;
    return {
      scenarios: found.reduce((all, { scenarios }) => all | scenarios, 0),
      dropsCertificates: found.some(({ dropsCertificates }) => dropsCertificates),
    };
  }

  /** `slices.DeleteFunc(objects, isCertificate)`, or `lib.WithoutKinds(objects, "Certificate")`. */
  inCall({ name, args }: ExternalCall): Filtering | undefined {
    const dropsMatches = DROPS_MATCHES.test(name);
    if (dropsMatches && args.flatMap(valuesIn).some((arg) => stringIn(arg) === "Certificate")) {
      return { scenarios: this.run.path.scenarios, dropsCertificates: true };
    }
    const predicate = args.at(-1);
    if (!predicate || !mayBeFunction(predicate)) return undefined;
    if (!dropsMatches && !KEEPS_MATCHES.test(name)) return undefined;
    const dropped = () => {
      const { yes, no } = truthOf(callValue(this.run, predicate, [], false)[0] ?? unknown());
      return this.run.path.scenarios & (dropsMatches ? yes : no);
    };
    return this.#compare(dropped, (certManager, other) => certManager & ~other);
  }

  #compare<T>(follow: () => T, drops: (certManager: T, other: T) => Scenarios): Filtering | undefined {
    const { run } = this;
    const asked = new Set<"object" | "annotation">();
    const suppose = (isCertManager: boolean) => {
      const { path } = run;
      this.#supposed = { isCertManager, asked };
      const outcome = follow();
      this.#supposed = undefined;
      run.path = path;
      return outcome;
    };
    const certManager = suppose(true);
    if (asked.size === 0) return undefined;
    return { scenarios: drops(certManager, suppose(false)), dropsCertificates: asked.has("object") };
  }

  /** Follows the body in a frame of its own, so that its returns and jumps leave no mark on the function. */
  #followTurn({ body }: Loop, statements: ReadonlySet<Syntax>, continues: ReadonlySet<Syntax>): Turn {
    const { run } = this;
    const { file, func, syntax, call, caller } = run.frame;
    const turn = { reaches: 0, skips: 0 };
    this.#watched = { statements, continues, turn };
    run.inFrame(new Frame(file, { func, syntax, call, caller, outer: run.frame }), () => execute(run, body));
    this.#watched = undefined;
    turn.skips |= run.path.scenarios;
    return turn;
  }

  // The observer's hooks. Each test gives its answer for the supposed item, or undefined if that does not decide it.

  beforeStatement(statement: Statement): void {
    if (!this.#watched) return;
    const { statements, continues, turn } = this.#watched;
    if (continues.has(statement)) turn.skips |= this.run.path.scenarios;
    if (!statements.has(statement)) return;
    turn.reaches |= this.run.path.scenarios;
    this.run.endPath();
  }

  stored(map: Value, key: Value): void {
    for (const object of objectsIn(map)) remember(this.#keys, object, () => []).push(key);
  }

  equal(left: Value, right: Value): Value | undefined {
    const named = this.#names([left, right]);
    if (named || !this.#supposed) return named;
    // The item is of no other kind that the code names.
    const isKind = objectsIn([...left, ...right]).some(({ name }) => /^(Get)?Kind$/.test(name));
    return isKind && (stringIn(left) ?? stringIn(right)) ? only(false) : undefined;
  }

  /** `unwanted[kind]` */
  index(map: Value, key: Value): Value | undefined {
    return this.#names([key, ...objectsIn(map).flatMap((object) => this.#keys.get(object) ?? [])], key);
  }

  /** `slices.Contains(kinds, kind)`, `strings.HasPrefix(key, "cert-manager.io/")` or `kinds.Has(kind)`. */
  call({ name, args, receiver }: ExternalCall): Value | undefined {
    return MEMBERSHIP_TEST.test(name) ? this.#names(receiver ? [only(receiver), ...args] : args) : undefined;
  }

  hasType(type: GoType | undefined): Value | undefined {
    if (!this.#supposed || type?.kind !== "named" || !CERT_MANAGER_PACKAGE.test(type.path)) return undefined;
    this.#supposed.asked.add("object");
    return only(this.#supposed.isCertManager && type.name === "Certificate");
  }

  /** The answer of a test that compares something unknown with one of cert-manager's names. */
  #names(operands: readonly Value[], tested: Value = operands.flat()): Value | undefined {
    const texts = operands.flatMap((operand) => textsIn(operand)).filter((text) => CERT_MANAGER_TEXT.test(text));
    const unknowns = objectsIn(tested).filter((object) => textsIn(only(object)).length === 0);
    if (!this.#supposed || texts.length === 0 || unknowns.length === 0) return undefined;
    const isKey = texts.every((text) => /inject-|\.io\/?$/.test(text));
    const isType = unknowns.some(({ lineage }) => lineage.some(({ name }) => TYPE_OF_OBJECT.test(name)));
    this.#supposed.asked.add(isKey && !isType ? "annotation" : "object");
    return only(this.#supposed.isCertManager);
  }
}

/** The strings that a value is, or holds as a list, a set made by `New` or a literal such as a `GroupKind`. */
export function textsIn(value: Value, depth = 0): string[] {
  return valuesIn(value)
    .flat()
    .flatMap(({ atom }) => {
      if (typeof atom === "string") return atom;
      if (!(atom instanceof ObjectValue) || depth === MAX_NESTING) return [];
      const { call, builtAt } = atom.origin;
      const members = call && /^New(String|Set)?$/.test(call.name) ? call.args : [];
      const fields = builtAt ? [...atom.fields.values()].map(({ initial }) => initial) : [];
      return [...members, ...fields].flatMap((inner) => textsIn(inner, depth + 1));
    });
}

/** Where cert-manager's items may be left out of a collection, while others always get in, or at least can. */
function leftBehind(certManager: Turn, other: Turn): Scenarios {
  return certManager.skips & (~other.skips | (other.reaches & ~certManager.reaches));
}

/** A loop's own statements that keep an item, by the collection that gets it, that delete one, and that pass one. */
function statementsOf({ body }: Loop) {
  const keeps = new Map<string, Syntax[]>();
  const deletions: Syntax[] = [];
  const continues = new Set<Syntax>();
  walk(body, (node) => {
    const value = node.kind === "assign" ? node.values[0] : node.kind === "expression" ? node.value : undefined;
    const collection = node.kind === "assign" && value ? collectionFilled(node.targets[0], value) : undefined;
    if (value && isDeletion(value)) deletions.push(node);
    else if (collection) remember(keeps, spell(collection), () => []).push(node);
    else if (node.kind === "continue") continues.add(node);
    return node.kind !== "for" && node.kind !== "func";
  });
  return { keeps, deletions, continues };
}

/** The `kept` of `kept = append(kept, item)` or `kept[key] = item`. */
function collectionFilled(target: Expression | undefined, value: Expression): Expression | undefined {
  if (target?.kind === "index") return isItem(value) ? target.operand : undefined;
  const appended = value.kind === "call" && lastName(value.callee) === "append" ? value.args[1] : undefined;
  return appended && isItem(appended) ? target : undefined;
}

/** A whole item or a copy of one, as opposed to its name or a constant. */
function isItem(expression: Expression): boolean {
  const bare = withoutPointer(expression);
  if (bare.kind === "call") return lastName(bare.callee) === "DeepCopy" || bare.args.some(isItem);
  return bare.kind === "index" || localOf(bare) !== undefined;
}

/** `delete(m, k)`, `slices.Delete(s, i, j)` or `append(s[:i], s[i+1:]...)`. */
function isDeletion(value: Expression): boolean {
  if (value.kind !== "call") return false;
  const name = spell(value.callee);
  if (name === "append") return value.spread && value.args[0]?.kind === "slice";
  return name === "delete" || name === "slices.Delete";
}
