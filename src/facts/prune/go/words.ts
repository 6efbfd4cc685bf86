// Turns the interpreter's values into the words of a command line, with a hole for each part that is not known.
import { lastName, type Expression } from "../../../lang/go/index.js";
import {
  ObjectValue,
  objectsIn,
  partsOf,
  soleAtom,
  ZERO,
  type Atom,
  type Item,
} from "../../../lang/go/interpret/index.js";
import { isKnown, unknown, unknownList } from "../../../lang/shell/unknown.js";
import type { SourceText } from "../../../model/index.js";
import type { Argument } from "../kubectl.js";
import { findSourceText } from "../source-text.js";
import type { FunctionObserver } from "./function-observer.js";

/** `--prune` itself, alone or in a script. */
const PRUNE_WORD = /--prune(?![\w-])/;
/** A command stands for at most so many lines. Past that, a word that may be several things is unknown. */
const MAX_LINES = 16;

/** A command line for each combination of what its words may be. */
export function linesOf(observer: FunctionObserver, items: readonly Item[]): Argument[][] {
  let lines: Argument[][] = [[]];
  for (const item of items) {
    const { at, branch } = item;
    const possible = textsOf(observer, item);
    const texts = possible.length * lines.length <= MAX_LINES ? possible : [unknown(nameOf(observer, item))];
    lines = lines.flatMap((line) => texts.map((text) => [...line, { text, at, branch, conditional: !!branch }]));
  }
  return lines;
}

/** The entries of a list of kinds that are not computed. */
export function literalEntries(observer: FunctionObserver, items: readonly Item[]): SourceText[] {
  const { scan } = observer.root.file.package.program;
  const entries = items.flatMap((item) =>
    textsOf(observer, item)
      .filter(isKnown)
      .map((text) => findSourceText(scan, text, { at: item.at })[0]),
  );
  return distinctEntries(entries);
}

/** A list that grows, or that several paths share, is read more than once. */
export function distinctEntries(entries: readonly SourceText[]): SourceText[] {
  return [...new Map(entries.map((entry) => [`${entry.at.path}:${entry.at.line} ${entry.text}`, entry])).values()];
}

/** What one item may be. */
export function textsOf(observer: FunctionObserver, item: Item): string[] {
  if (item.isSpread) return [unknownList(nameOf(observer, item))];
  const texts = [...new Set(item.value.map(({ atom }) => (atom === ZERO ? "" : textOf(observer, atom, item.syntax))))];
  // After `if app == "" { app = "demo" }`, the unknown value covers the default too.
  const computed = texts.find((text) => !isKnown(text));
  const flags = new Set(texts.map((text) => (/\s/.test(text) ? text : /^-[^=]*/.exec(text)?.[0])));
  if (computed !== undefined && flags.size === 1) return [computed];
  return texts.length > 0 ? texts : [unknown(nameOf(observer, item))];
}

function textOf(observer: FunctionObserver, atom: Atom, syntax: Expression | undefined): string {
  // A selector that is joined from computed terms may have any number of them.
  const source = atom instanceof ObjectValue ? observer.sourceOf(atom) : undefined;
  const isJoined = source?.kind === "call" && shortName(source.callee) === "strings.Join";
  if (source && isJoined && !isPruneWord(atom)) return unknown(shortName(source));

  const texts = partsOf(atom, { syntax }).map((part) => {
    if (typeof part === "string") return part;
    // A function that we don't know, such as `strings.ReplaceAll`, may change the flags of a script.
    const call = objectsIn(part.value)[0]?.origin.call;
    const script = soleAtom(call?.args.find((arg) => arg.some((each) => isPruneWord(each.atom))));
    if (!call || script === undefined) return unknown(nameOf(observer, part));
    return textOf(observer, script, undefined).replace(/--prune(?=\s|$)/g, `$& ${unknownList(`${call.name}()`)}`);
  });
  return texts.join("");
}

/** How the source spells a value that is not known. */
export function nameOf(
  observer: FunctionObserver,
  { value, syntax, isSpread }: Pick<Item, "value" | "syntax" | "isSpread">,
): string {
  const object = soleAtom(value);
  const source = (object instanceof ObjectValue ? observer.sourceOf(object) : undefined) ?? syntax;
  return (source ? shortName(source) : "an expression") + (isSpread ? "..." : "");
}

export function shortName(expression: Expression): string {
  if (expression.kind === "name") return expression.name;
  if (expression.kind === "selector") return `${shortName(expression.operand)}.${expression.name}`;
  if (expression.kind === "call") return `${shortName(expression.callee)}()`;
  if (expression.kind === "composite" && expression.type) return lastName(expression.type) ?? "a literal";
  return "operand" in expression ? shortName(expression.operand) : "an expression";
}

export function isPruneWord(atom: Atom): boolean {
  if (typeof atom === "string") return PRUNE_WORD.test(atom);
  const parts = atom instanceof ObjectValue ? atom.origin.parts : undefined;
  return parts?.some((part) => typeof part === "string" && PRUNE_WORD.test(part)) ?? false;
}

/** The first item that is `--prune`, or a script that holds it. */
export function pruneItemIn(items: readonly Item[]): Item | undefined {
  return items.find(({ value }) => value.some(({ atom }) => isPruneWord(atom)));
}
