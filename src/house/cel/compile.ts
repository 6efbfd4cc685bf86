// Parses an expression, and finds the mistakes that show without running it.
import { isCelError, parse, type CelType } from "@bufbuild/cel";
import { FUNCTIONS, spellingOf } from "./functions.js";
import { callOf, pathOf, TYPES, type Expr, type Node } from "./syntax.js";

const MAX_CHARACTERS = 2000;
const MAX_NESTED_LOOPS = 3;
const MAX_DEPTH = 100;

/** What is known of a value before there is one. */
export interface Type {
  /** CEL's name for it. `dyn` is any type. */
  readonly name: string;
  /** Of a map that has exactly these. */
  readonly fields?: Readonly<Record<string, Type>>;
  /** Of a list. */
  readonly item?: Type;
}

export interface Compiled {
  readonly expr: Expr;
  /** The fields of variables that it may read, such as `controller.pausable`. */
  readonly reads: ReadonlySet<string>;
}

/** Its message completes a sentence that starts with the expression's name. */
export class Mistake extends Error {}

const DYN: Type = { name: "dyn" };
const BOOL: Type = { name: "bool" };
const CONSTANT_TYPES: Readonly<Record<string, string>> = {
  boolValue: "bool",
  bytesValue: "bytes",
  doubleValue: "double",
  int64Value: "int",
  stringValue: "string",
  uint64Value: "uint",
};
const NUMBERS = new Set(["int", "uint", "double"]);

type Scope = ReadonlyMap<string, Type>;

/** Throws `Mistake`. */
export function compile(text: string, variables: Readonly<Record<string, Type>>): Compiled {
  if (text.length > MAX_CHARACTERS) throw new Mistake(`is longer than the limit of ${MAX_CHARACTERS} characters`);
  const expr = parseExpression(text);
  const checker = new Checker();
  const type = checker.check(expr, new Map(Object.entries(variables)));
  if (!fits(type, BOOL)) throw new Mistake(`must give true or false, not a value of type ${type.name}`);
  return { expr, reads: checker.reads };
}

function parseExpression(text: string): Expr {
  try {
    const { expr } = parse(text);
    if (expr) return expr;
  } catch (error) {
    if (error instanceof RangeError) throw new Mistake(`nests deeper than the limit of ${MAX_DEPTH} levels`);
    if (!(error instanceof Error)) throw error;
    // The parser goes on to list what it expected where it backed out to, which only misleads.
    const [, line = "", column = ""] = /^<input>:(\d+):(\d+):/.exec(error.message) ?? [];
    const rest = text.split("\n")[Number(line) - 1]?.slice(Number(column) - 1, Number(column) + 39);
    if (rest === undefined) throw new Mistake(`is not valid CEL: ${error.message}`);
    const hint = /^(\.\?|\[\?)/.test(rest) ? ". Optional fields are not supported: use has()" : "";
    throw new Mistake(
      `is not valid CEL ${rest.trim() === "" ? "at its end" : `from ${JSON.stringify(rest)} on`}${hint}`,
    );
  }
  throw new Mistake("is empty");
}

class Checker {
  readonly reads = new Set<string>();
  #depth = 0;
  #loops = 0;

  check(expr: Expr | undefined, scope: Scope): Type {
    if (++this.#depth > MAX_DEPTH) throw new Mistake(`nests deeper than the limit of ${MAX_DEPTH} levels`);
    const type = this.#typeOf(expr, scope);
    this.#depth--;
    return type;
  }

  #typeOf(expr: Expr | undefined, scope: Scope): Type {
    const kind = expr?.exprKind;
    switch (kind?.case) {
      case "constExpr":
        return { name: CONSTANT_TYPES[kind.value.constantKind.case ?? ""] ?? "dyn" };
      case "identExpr": {
        const type = variableType(kind.value.name, scope);
        for (const field of Object.keys(type.fields ?? {})) this.reads.add(`${kind.value.name}.${field}`);
        return type;
      }
      case "selectExpr":
        return this.#select(kind.value, scope);
      case "callExpr":
        return this.#call(kind.value, scope);
      case "listExpr":
        for (const element of kind.value.elements) this.check(element, scope);
        return { name: "list" };
      case "structExpr":
        if (kind.value.messageName !== "") throw new Mistake(`names the unknown type ${kind.value.messageName}`);
        for (const { keyKind, value } of kind.value.entries) {
          if (keyKind.case === "mapKey") this.check(keyKind.value, scope);
          this.check(value, scope);
        }
        return { name: "map" };
      case "comprehensionExpr":
        return this.#loop(kind.value, scope);
      default:
        return DYN;
    }
  }

  #select({ operand, field, testOnly }: Node<"selectExpr">, scope: Scope): Type {
    const path = pathOf(operand);
    const holder = operand?.exprKind.case === "identExpr" ? variableType(path, scope) : this.check(operand, scope);
    this.reads.add(`${path}.${field}`);
    if (!fits(holder, { name: "map" }))
      throw new Mistake(`reads ${path}.${field}, but ${path} is of type ${holder.name}`);
    if (holder.fields && !Object.hasOwn(holder.fields, field)) {
      const fields = Object.keys(holder.fields).join(", ");
      throw new Mistake(`reads the unknown field ${path}.${field}. The fields of ${path} are ${fields}`);
    }
    return testOnly ? BOOL : (holder.fields?.[field] ?? DYN);
  }

  #call(call: Node<"callExpr">, scope: Scope): Type {
    const { name, isMethod, operands } = callOf(call);
    const isSpecialForm = ["_&&_", "_||_", "_?_:_", "_[_]", "@not_strictly_false"].includes(name);
    if (!isSpecialForm && !FUNCTIONS.find(name)) throw new Mistake(unknownFunction(name));
    const types = operands.map((operand) => this.check(operand, scope));
    const [first = DYN, second = DYN, third = DYN] = types;
    const refusal = () => {
      const given = types.map((type) => type.name).join(" and ") || "nothing";
      return new Mistake(`gives ${given} to ${spellingOf(name)}, which does not take that`);
    };

    if (name === "_[_]") return first.item ?? DYN;
    if (name === "_?_:_") {
      if (!fits(first, BOOL)) throw refusal();
      return second.name === third.name ? { name: second.name } : DYN;
    }
    if (isSpecialForm) {
      if (!types.every((type) => fits(type, BOOL))) throw refusal();
      return BOOL;
    }
    const areComparable = fits(first, second) || (NUMBERS.has(first.name) && NUMBERS.has(second.name));
    if ((name === "_==_" || name === "_!=_") && !areComparable) throw refusal();

    const results = resultsOf(name, isMethod, types);
    if (results.size === 0) throw refusal();
    if (name === "matches") checkPattern(operands[1]);
    const [result = "dyn"] = results.size === 1 ? results : [];
    return { name: result };
  }

  #loop(loop: Node<"comprehensionExpr">, outer: Scope): Type {
    const range = this.check(loop.iterRange, outer);
    if (!["list", "map", "dyn"].includes(range.name)) throw new Mistake(`loops over a value of type ${range.name}`);
    const scope = new Map(outer).set(loop.accuVar, this.check(loop.accuInit, outer));
    if (++this.#loops > MAX_NESTED_LOOPS) throw new Mistake(`nests more than the limit of ${MAX_NESTED_LOOPS} loops`);
    this.check(loop.loopStep, new Map(scope).set(loop.iterVar, range.item ?? DYN));
    this.#loops--;
    return this.check(loop.result, scope);
  }
}

function variableType(name: string, scope: Scope): Type {
  const type = scope.get(name) ?? (TYPES.has(name) ? { name: "type" } : undefined);
  if (type) return type;
  const names = [...scope.keys()].filter((each) => !each.startsWith("@"));
  throw new Mistake(`names the unknown variable ${name}. Here there are only: ${names.join(", ")}`);
}

function unknownFunction(name: string): string {
  if (name === "has") return 'must give has() a field, as in has(object.spec). For other keys, write "KEY" in MAP';
  const isMacro = ["all", "exists", "exists_one", "filter", "map"].includes(name);
  if (isMacro) return `must give ${name}() a variable and an expression, as in LIST.${name}(x, x != "")`;
  return `calls the unknown function ${name}(). There are CEL's standard functions and its strings extension`;
}

/** The names of the types that a function's overloads may give for these operands. */
function resultsOf(name: string, isMethod: boolean, operands: readonly Type[]): Set<string> {
  const takesOperands = (parameters: readonly CelType[]) =>
    parameters.length === operands.length && parameters.every((each, index) => fits(operands[index] ?? DYN, each));
  const overloads = [...(FUNCTIONS.find(name) ?? [])].filter(({ target, arguments: parameters }) =>
    target ? isMethod && takesOperands([target, ...parameters]) : !isMethod && takesOperands(parameters),
  );
  return new Set(overloads.map(({ result }) => result.name));
}

function checkPattern(pattern: Expr | undefined): void {
  const constant = pattern?.exprKind.case === "constExpr" ? pattern.exprKind.value.constantKind : undefined;
  if (constant?.case !== "stringValue") return;
  const result = FUNCTIONS.find("matches")?.call(0, "", [constant.value]);
  if (isCelError(result)) throw new Mistake(`has a pattern that is not valid RE2: ${result.message.slice(0, 200)}`);
}

function fits(a: Pick<Type, "name">, b: Pick<Type, "name">): boolean {
  return a.name === b.name || a.name === "dyn" || b.name === "dyn";
}
