// Models of the JavaScript and Node functions that code uses to build constants, lists and handlers.
import type { ts } from "ts-morph";
import { awaited, call, runCallback, type Invocation, invocationOf, positional, promiseOf } from "./calls.js";
import { callIterator, callListMethod } from "./lists.js";
import { and, isAbsent, not } from "./logic.js";
import { hasMember, itemsOf, setMember, spreadInto, structOf } from "./members.js";
import { originOf } from "./origin.js";
import type { Run } from "./run.js";
import { copyOf } from "./copy.js";
import { concat, join } from "./text.js";
import {
  exactItems,
  GLOBAL,
  isOpaque,
  type Item,
  listOf,
  literal,
  opaqueMember,
  outcomesOf,
  stringOf,
  TRUE,
  UNDEFINED,
  unknown,
  type Value,
} from "./value.js";

const MODELLED_MODULES = new RegExp(`^(${GLOBAL}|util|path|path/posix|assert|assert/strict|(tiny-)?invariant)$`);

/** The result of a call that the language defines. Undefined for any other. */
export function callBuiltIn(callee: Value, invocation: Invocation, run: Run): Value | undefined {
  const origin = originOf(callee, MODELLED_MODULES);
  if (origin?.steps.every((step) => !step.args)) {
    const name = [origin.module, ...origin.steps.map((step) => step.name)].join(".").replace(`${GLOBAL}.`, "");
    const result = callFunction(name, invocation, run);
    if (result) return result;
  }
  return callee.type === "member" ? callMethod(callee.of, callee.name, invocation, run) : undefined;
}

function callFunction(name: string, invocation: Invocation, run: Run): Value | undefined {
  const { node, items } = invocation;
  const [first = UNDEFINED, second = UNDEFINED, ...others] = positional(items);
  switch (name) {
    case "Object.freeze":
    case "Promise.resolve":
    case "util.promisify":
      return first;
    case "Promise.reject":
      return { type: "promise", value: UNDEFINED, rejects: TRUE };
    case "structuredClone":
      return copyOf(first, run.path);
    case "Boolean":
      return not(not(first));
    case "String":
      return isOpaque(first) ? first : concat([first]);
    case "String.raw":
      return first.type === "list"
        ? concat(first.items.flatMap(({ value }, index) => [value, items[index + 1]?.value ?? literal("")]))
        : undefined;
    case "Array.from":
      return second === UNDEFINED
        ? { type: "list", items: itemsOf(first, run), born: run.path }
        : callIterator(first, "map", invocationOf(node, [second]), run);
    case "Promise.all":
      return promiseOf(run, () => {
        const settled = itemsOf(first, run).map((item) => ({ ...item, value: awaited(item.value, node, run) }));
        return { type: "list", items: settled, born: run.path };
      });
    case "Object.assign":
      if (first.type !== "struct") return undefined;
      for (const { value, when } of items.slice(1))
        spreadInto(first, value, node, run, and(run.conditionSince(first.born), when));
      return first;
    case "Object.hasOwn":
    case "Object.prototype.hasOwnProperty.call":
    case "Reflect.has":
      return hasMember(first, second, run);
    case "Object.keys":
    case "Object.values":
    case "Object.entries":
      return entriesOf(first, name, run);
    case "Object.fromEntries":
      return fromEntries(first, node, run);
    case "setTimeout":
    case "setInterval":
      runCallback(first, unknown(), node, run, others);
      return unknown();
    case "path.join":
    case "path.resolve":
    case "path/posix.join":
      return join(items, "/");
    case "assert":
    case "assert.ok":
    case "assert/strict":
    case "assert/strict.ok":
    case "invariant":
    case "tiny-invariant":
      return run.fork(not(first), node, () => run.exit("throw", node));
    case "process.exit":
      run.exit("throw", node);
      return UNDEFINED;
    default:
      return undefined;
  }
}

function callMethod(owner: Value, name: string, invocation: Invocation, run: Run): Value | undefined {
  const args = positional(invocation.items);
  if (name === "hasOwnProperty") return hasMember(owner, args[0] ?? UNDEFINED, run);
  if (name === "throwIfAborted")
    return run.fork(opaqueMember(owner, "aborted"), invocation.node, () => run.exit("throw", invocation.node));
  if (/^(then|catch|finally)$/.test(name)) return chain(owner, name, invocation, run);
  if (owner.type === "closure") return callFunctionMethod(owner, name, invocation, run);
  if (owner.type === "literal" || owner.type === "text") return callStringMethod(owner, name, args, run);
  if (name === "bind" && isOpaque(owner)) return owner;
  const isList = outcomesOf(owner).every((outcome) => outcome.type === "list");
  return (
    callIterator(owner, name, invocation, run) ?? (isList ? callListMethod(owner, name, invocation, run) : undefined)
  );
}

function callFunctionMethod(owner: Value & { type: "closure" }, name: string, { node, items }: Invocation, run: Run) {
  const [given, list] = positional(items);
  const self = owner.self ?? given;
  if (name === "bind") return { ...owner, self, bound: [...(owner.bound ?? []), ...positional(items).slice(1)] };
  if (name === "call") return call(owner, { node, items: items.slice(1), self }, run);
  return name === "apply" ? call(owner, { node, items: list ? itemsOf(list, run) : [], self }, run) : undefined;
}

/** `.then`, `.catch` and `.finally`, of our own promises and of unknown ones. */
function chain(owner: Value, name: string, { node, items }: Invocation, run: Run): Value {
  const [first = UNDEFINED, second] = positional(items);
  if (name !== "then") {
    runCallback(first, unknown(), node, run);
    return name === "catch" && owner.type === "promise" ? promiseOf(run, () => owner.value) : owner;
  }
  if (second) runCallback(second, unknown(), node, run);
  return promiseOf(run, () => awaited(call(first, invocationOf(node, [awaited(owner, node, run)]), run), node, run));
}

function callStringMethod(owner: Value, name: string, args: readonly Value[], run: Run): Value | undefined {
  const text = stringOf(owner);
  const first = stringOf(args[0]);
  const second = stringOf(args[1]);
  if (name === "concat") return concat([owner, ...args]);
  if (name === "split" && first && args.length === 1) return listOf(split(owner, first, run), run.path);
  if (name === "toString" || (name === "trim" && text === undefined)) return owner;
  if (text === undefined || owner.type !== "literal") return undefined;
  run.spend(text.length >> 6);
  if (name === "trim" || name === "toLowerCase" || name === "toUpperCase") return literal(text[name](), owner.node);
  if (first === undefined) return undefined;
  if (name === "startsWith" || name === "endsWith" || name === "includes") return literal(text[name](first));
  return name === "replace" && second !== undefined
    ? concat([
        literal(
          text.replace(first, () => second),
          owner.node,
        ),
      ])
    : undefined;
}

/** Splits at the separators in the literal parts. An unknown part is taken to hold none. */
function split(text: Value, separator: string, run: Run): Value[] {
  const pieces: Value[][] = [[]];
  for (const part of text.type === "text" ? text.parts : [text]) {
    const cut =
      part.type === "literal"
        ? String(part.value)
            .split(separator)
            .map((piece) => literal(piece, part.node))
        : [part];
    run.spend(cut.length);
    cut.forEach((piece, index) => (index === 0 ? pieces.at(-1)?.push(piece) : pieces.push([piece])));
  }
  return pieces.map(concat);
}

function entriesOf(owner: Value, name: string, run: Run): Value | undefined {
  if (owner.type !== "struct" || owner.rest) return undefined;
  run.spend(owner.slots.size);
  const items = [...owner.slots].map(([key, { value, node }]): Item => {
    const pair = [literal(key, node), value] as const;
    const when = value.type === "choice" ? not(isAbsent(value)) : TRUE;
    return { value: name === "Object.entries" ? listOf(pair, run.path) : pair[name === "Object.keys" ? 0 : 1], when };
  });
  return { type: "list", items, born: run.path };
}

function fromEntries(entries: Value, node: ts.Node, run: Run): Value | undefined {
  const struct = structOf(run);
  for (const { value, when } of itemsOf(entries, run)) {
    const [key, field] = (value.type === "list" ? exactItems(value) : undefined) ?? [];
    if (!key || !field) return undefined;
    setMember(struct, key, field, node, run, when);
  }
  return struct;
}
