// Works out what a Go slice holds where it is used: kubectl's arguments, a list of kinds, a reconciler's options.
import { definitionOf, functionOf, lastName, symbolOf, walk } from "../../../lang/go/index.js";
import type { Assignment, Call, Expression, Func, GoFile, Local, Syntax } from "../../../lang/go/index.js";
import { unknown, unknownList } from "../../../lang/shell/unknown.js";
import type { Budget, Location } from "../../../model/index.js";

/** Where an expression stands, and what the parameters and loop variables around it are known to be. */
export interface Place {
  readonly file: GoFile;
  readonly func?: Func;
  /** The statements and expressions that enclose it, outermost first. */
  readonly ancestors: readonly Syntax[];
  readonly bindings: ReadonlyMap<Local, () => readonly Item[]>;
  /** Inside an assignment to a slice, what the slice held before it. */
  readonly replayed: ReadonlyMap<Local, readonly Item[]>;
  /** The functions being evaluated, to end recursion. */
  readonly callers: readonly Func[];
  readonly budget: Budget;
}

/** An element of a slice. A string's `text` has a hole for each part that is computed. */
export interface Item {
  readonly text: string;
  readonly at: Location;
  readonly conditional: boolean;
  /** What the conditional items of one branch share. */
  readonly branch?: object;
  /** Absent where the item stands for any number of unknown elements. */
  readonly source?: { readonly expression: Expression; readonly place: Place };
}

const MAX_CALL_DEPTH = 6;

export function placeIn(file: GoFile, func: Func | undefined, budget: Budget): Place {
  return { file, func, ancestors: [], bindings: new Map(), replayed: new Map(), callers: [], budget };
}

/** The arguments of a call from an index on, with a final `...` spread out. */
export function argumentsOf({ args, spread }: Call, place: Place, start = 0): Item[] {
  return args
    .slice(start)
    .flatMap((arg, index, { length }) => (spread && index === length - 1 ? itemsOf(arg, place) : itemOf(arg, place)));
}

export function itemOf(expression: Expression, place: Place): Item {
  return place.budget.nested(() => {
    const [bound] =
      expression.kind === "name" && expression.local ? (place.bindings.get(expression.local)?.() ?? []) : [];
    const isWrittenOnce = expression.kind === "name" && expression.local?.sources.every(({ range }) => range);
    if (bound?.source && isWrittenOnce) return { ...bound, conditional: false };
    const definition = soleDefinition(expression, place);
    if (definition) return itemOf(definition.value, definition.place);
    const text = textOf(expression, place);
    place.budget.spendOnText(text.length);
    return { text, at: place.file.at(expression), conditional: false, source: { expression, place } };
  });
}

export function itemsOf(expression: Expression, place: Place): readonly Item[] {
  const items = place.budget.nested(() => resolve(expression, place));
  place.budget.spend(items?.length);
  return items ?? [unknownItems(expression, place)];
}

/** The place inside a function of the repository, with its parameters bound to a call's arguments. */
export function placeInCallee(call: Call, place: Place): (Place & { readonly func: Func }) | undefined {
  const callee = functionOf(place.file, call.callee);
  const closure = callee ? undefined : definitionOf(place.file, call.callee);
  const func = callee?.syntax ?? (closure?.value.kind === "func" ? closure.value : undefined);
  if (!func || place.callers.includes(func) || place.callers.length >= MAX_CALL_DEPTH) return undefined;
  const bindings = new Map(closure ? place.bindings : []);
  for (const [index, parameter] of func.parameters.entries()) {
    const arg = call.args[index];
    if (func.variadic && index === func.parameters.length - 1)
      bindings.set(parameter, () => argumentsOf(call, place, index));
    else if (arg)
      bindings.set(parameter, () => (parameter.type?.kind === "listType" ? itemsOf(arg, place) : [itemOf(arg, place)]));
  }
  const file = callee?.file ?? closure?.file ?? place.file;
  return { ...place, file, func, ancestors: [], bindings, callers: [...place.callers, func] };
}

/** The first result of each `return` of a function. */
export function returnsOf(place: Place): { readonly value: Expression; readonly place: Place }[] {
  const [named] = place.func?.results ?? [];
  const found: { value: Expression; place: Place }[] = [];
  walk(place.func?.body ?? [], (node, ancestors) => {
    place.budget.spend();
    if (node.kind !== "return") return node.kind !== "func";
    const value = node.values[0] ?? { kind: "name", name: named?.name ?? "_", local: named, line: node.line };
    found.push({ value, place: { ...place, ancestors: [...ancestors, node] } });
  });
  return found;
}

/** All that the slice returned by a function may hold. */
export function returnedItems(place: Place): readonly Item[] | undefined {
  const outcomes = returnsOf(place).map(({ value, place }) => itemsOf(value, place));
  return outcomes.length > 0 ? outcomes.reduce((first, second) => eitherItems(first, second)) : undefined;
}

/** The items of a slice that is one of two. */
function eitherItems(first: readonly Item[], second: readonly Item[], branch: object = second): readonly Item[] {
  const isSame = (one: Item, other?: Item) => one.text === other?.text && one.at.line === other.at.line;
  const differing = first.findIndex((item, index) => !isSame(item, second[index]));
  const shared = differing === -1 ? first.length : differing;
  return [
    ...first.slice(0, shared),
    ...optional(first.slice(shared), first),
    ...optional(second.slice(shared), branch),
  ];
}

export function optional(items: readonly Item[], branch: object = items): Item[] {
  return items.map((item) => ({ branch, ...item, conditional: true }));
}

function unknownItems(expression: Expression, { file }: Place): Item {
  return { text: unknownList(`${spelling(expression)}...`), at: file.at(expression), conditional: false };
}

function resolve(expression: Expression, place: Place): readonly Item[] | undefined {
  if (expression.kind === "composite") return expression.elements.map(({ value }) => itemOf(value, place));
  if (expression.kind === "call") return resolveCall(expression, place);
  if (expression.kind === "name" && expression.local) return localItems(expression, expression.local, place);
  if (symbolOf(place.file, expression)?.id === "nil") return [];
  const definition = soleDefinition(expression, place);
  return definition && itemsOf(definition.value, definition.place);
}

function resolveCall(call: Call, place: Place): readonly Item[] | undefined {
  const [first] = call.args;
  const id = call.callee.kind === "listType" ? "slices.Clone" : symbolOf(place.file, call.callee)?.id;
  if (id === "make") return call.args[1]?.kind === "number" && call.args[1].value === 0 ? [] : undefined;
  if (id === "append" && first) return [...itemsOf(first, place), ...argumentsOf(call, place, 1)];
  if ((id === "slices.Clone" || id === "slices.Concat") && !call.spread)
    return call.args.flatMap((arg) => itemsOf(arg, place));
  if (
    first &&
    (id === "strings.Fields" || (id === "strings.Split" && call.args[1] && textOf(call.args[1], place) === " "))
  ) {
    const whole = itemOf(first, place);
    return whole.text.split(/\s+/).flatMap((text) => (text === "" ? [] : { ...whole, text }));
  }
  const callee = placeInCallee(call, place);
  return callee && returnedItems(callee);
}

/** Replays the assignments that a local slice gets before it is used. */
function localItems(use: Expression, local: Local, place: Place): readonly Item[] | undefined {
  const replayed = place.replayed.get(local);
  if (replayed) return replayed;
  let items =
    place.bindings.get(local)?.() ??
    (local.isParameter && !place.func?.results.includes(local) ? [unknownItems(use, place)] : []);
  if (!place.func || local.line < place.func.line || local.sources.some(({ range }) => range)) return undefined;

  const isLocal = (node: Syntax) => node.kind === "name" && node.local === local;
  walk(place.func.body, (node, ancestors) => {
    place.budget.spend();
    const isChangedElsewhere =
      (node.kind === "unary" && node.operator === "&" && isLocal(node.operand)) ||
      (node.kind === "assign" && node.targets.some((target) => target.kind === "index" && isLocal(target.operand)));
    if (isChangedElsewhere) items = [...items, unknownItems(use, place)];
    if (node.kind !== "assign" || !node.targets.some(isLocal)) return;
    const reach = reachOf(node, ancestors, use, place.ancestors);
    if (reach === "never") return;

    const value = node.values[node.targets.findIndex(isLocal)];
    const before = items;
    for (const bindings of iterations(ancestors, place)) {
      const inner = { ...place, ancestors: [...ancestors, node], bindings, replayed: new Map([[local, items]]) };
      items = value ? itemsOf(value, inner) : node.values.length > 0 ? [unknownItems(use, place)] : [];
    }
    if (reach === "sometimes") items = eitherItems(before, items, armOf(node, ancestors.at(-1)));
  });
  return items;
}

/** Whether an assignment has run by the time of a use. */
function reachOf(assignment: Assignment, around: readonly Syntax[], use: Expression, aroundUse: readonly Syntax[]) {
  if (aroundUse.includes(assignment)) return "never";
  const parting = around.findIndex((node, index) => node !== aroundUse[index]);
  const shared = parting === -1 ? around.length : parting;
  const [own, other] = [around[shared] ?? assignment, aroundUse[shared]];
  const fork = around[shared - 1];
  const [ownArm, otherArm] = [armOf(own, fork), other && armOf(other, fork)];
  if (ownArm && otherArm && ownArm !== otherArm) return "never";

  const isInClosure = [...around.slice(shared), ...aroundUse.slice(shared)].some(({ kind }) => kind === "func");
  if (assignment.line > use.line) return isInClosure ? "sometimes" : "never";
  return around.slice(shared).some(({ kind }) => kind !== "block") ? "sometimes" : "always";
}

/** The arm of an `if` or a `switch` that directly holds a statement. */
function armOf(node: Syntax, fork: Syntax | undefined): readonly Syntax[] | undefined {
  const arms: (readonly Syntax[])[] =
    fork?.kind === "if"
      ? [fork.then, fork.otherwise]
      : fork?.kind === "switch"
        ? fork.cases.map(({ body }) => body)
        : [];
  return arms.find((arm) => arm.includes(node));
}

/** The bindings for each turn of the innermost `range` around a statement. */
function iterations(ancestors: readonly Syntax[], place: Place): Place["bindings"][] {
  const depth = ancestors.findLastIndex((node) => node.kind === "for" && !place.ancestors.includes(node));
  const loop = ancestors[depth];
  const element = loop?.kind === "for" ? loop.targets[1] : undefined;
  if (loop?.kind !== "for" || !loop.range || element?.kind !== "name" || !element.local) return [place.bindings];
  const { local } = element;
  const items = itemsOf(loop.range, { ...place, ancestors: ancestors.slice(0, depth) });
  return items.length === 0 ? [place.bindings] : items.map((item) => new Map(place.bindings).set(local, () => [item]));
}

/** What a name stands for, unless some code may give it another value. */
function soleDefinition(name: Expression, place: Place): { value: Expression; place: Place } | undefined {
  const definition = definitionOf(place.file, name);
  if (!definition) return undefined;
  const { file, value } = definition;
  const word = lastName(name) ?? "";
  if (name.kind === "name" && name.local) return file.source.mentions(`(&${word},`) ? undefined : { value, place };
  const reassigned = new RegExp(`&(\\w+\\.)?${word}\\b|[\\s;](\\w+\\.)?${word} \\+?= `);
  const isVariable = symbolOf(place.file, name)?.declaration?.kind === "var";
  if (isVariable && file.package.program.functionsMentioning([word]).some((func) => func.mentions(reassigned)))
    return undefined;
  return { value, place: { ...placeIn(file, undefined, place.budget), callers: place.callers } };
}

function textOf(expression: Expression, place: Place): string {
  if (expression.kind === "string" || expression.kind === "number") return String(expression.value);
  if (expression.kind === "name" && /^(true|false)$/.test(expression.name)) return expression.name;
  if (expression.kind === "binary" && expression.operator === "+")
    return itemOf(expression.left, place).text + itemOf(expression.right, place).text;
  if (expression.kind === "call" && !expression.spread) {
    const id = symbolOf(place.file, expression.callee)?.id;
    const texts = () => argumentsOf(expression, place).map(({ text }) => text);
    if (id === "string" || id === "os/exec.LookPath") return texts().join("");
    if (id === "path/filepath.Join" || id === "path.Join") return texts().join("/");
    if (id === "fmt.Sprintf") {
      const [format = "", ...values] = texts();
      return format.replace(/%(%|[^a-zA-Z]*[a-zA-Z])/g, (verb) => {
        const value = verb === "%%" ? "%" : values.shift();
        return value !== undefined && /^%[%svdt]$/.test(verb) ? value : unknown(verb);
      });
    }
  }
  return unknown(spelling(expression));
}

export function spelling(expression: Expression): string {
  if (expression.kind === "name") return expression.name;
  if (expression.kind === "selector") return `${spelling(expression.operand)}.${expression.name}`;
  if (expression.kind === "call") return `${spelling(expression.callee)}()`;
  if (expression.kind === "composite" && expression.type) return lastName(expression.type) ?? "a literal";
  return "operand" in expression ? spelling(expression.operand) : "an expression";
}
