// Which functions may lead to something that bears on a finalizer, judged by their text before they are parsed.
// Calls are matched within a package. Across the program, every `Delete` and `Patch` would lead to a finalizer.
import {
  isExported,
  isGenerated,
  perFunction,
  type GoFunction,
  type GoPackage,
  type GoProgram,
} from "../../../lang/go/index.js";
import { remember } from "../../../model/index.js";

type Test = (func: GoFunction) => boolean;

const MAX_HOPS = 24;

/** Makes a test of whether a function has some mark, or leads within its package to one that has. */
function inPackage(markIn: (home: GoPackage) => Test): Test {
  const known = new WeakMap<GoPackage, Set<GoFunction>>();
  return perFunction((func) => {
    const home = func.file.package;
    return remember(known, home, () => withCallers(functionsIn(home), markIn(home))).has(func);
  });
}

function functionsIn({ files }: GoPackage): GoFunction[] {
  return files.flatMap((file) => (isGenerated(file.source) ? [] : file.functions));
}

function withCallers(all: readonly GoFunction[], isMarked: Test): Set<GoFunction> {
  const found = new Set<GoFunction>();
  let next = all.filter(isMarked);
  for (let hop = 0; hop < MAX_HOPS && next.length > 0; hop++) {
    for (const func of next) found.add(func);
    const uses = usesOneOf(next);
    next = all.filter((func) => !found.has(func) && uses(func));
  }
  // Past the limit, any function may lead there.
  return next.length > 0 ? new Set(all) : found;
}

/** A call of one of these functions, or its name as a value. A word in a comment is followed by a space. */
function usesOneOf(funcs: readonly GoFunction[]): Test {
  const names = [...new Set(funcs.map(({ name }) => name))];
  const use = new RegExp(String.raw`\b(${names.join("|")})[[(,)}\r\n]`);
  return ({ text }) => names.length > 0 && use.test(text.slice(text.indexOf("{")));
}

/** `SetFinalizers(nil)` only clears the copy of a template. */
const CHANGE = /(Add|Remove|Ensure|Set)Finalizers?\((?!nil\))|Finalizers = /;
const changers = new WeakMap<GoProgram, GoFunction[]>();

/** Another package may change a finalizer under any name, as in `manager.Delete()`. */
function exportedChangersIn(program: GoProgram): GoFunction[] {
  return remember(changers, program, () =>
    program
      .allFilesMentioning(["Finalizer"])
      .filter(({ source }) => source.mentions(CHANGE))
      .flatMap(({ functions }) => [...withCallers(functions, (func) => func.mentions(CHANGE))])
      .filter(({ name }) => isExported(name) && name !== "Reconcile"),
  );
}

export const mayTouchFinalizer = inPackage((home) => {
  const imported = new Set(home.files.flatMap(({ outline }) => outline.imports.map(({ path }) => path)));
  const changers = exportedChangersIn(home.program).filter(({ file }) => imported.has(file.package.importPath));
  const usesChanger = usesOneOf(changers);
  return (func) => func.mentions(/[fF]inaliz\w*[([](?!nil\))|\.Finalizers\b/) || usesChanger(func);
});

export const mayWrite = inPackage(() => (func) => func.mentions(/\.(Patch|Update|Close|Save)\w*\(|\bpatch\w*\(/));

const mayReadTimestamp = inPackage(() => (func) => func.mentions(/DeletionTimestamp|\.(Is|Was|Has)\w*Delet/));

/** `func isDeleting(obj) bool` */
export function mayAnswerDeletion(func: GoFunction): boolean {
  return func.mentions(/^[^\n]*\bbool\b[^(\n]*\{/) && mayReadTimestamp(func);
}

/** A `defer` with the lines that are indented below it. */
const DEFERRED = /^([ \t]+)defer .*(?:\s*\n\1[ \t].*)*/gm;

/** A deferred write gets a pointer, or assigns to a variable that may be none of the named results. */
export const mayStoreInVain = inPackage(() => ({ text }) => {
  if (!text.includes("defer ")) return false;
  const header = text.slice(0, text.search(/\{\s*\n/));
  const mayBeLocal = (name = "") => !header.includes(`${name} error`) || new RegExp(`\\b${name} :=`).test(text);
  const assignsLocal = (code: string) => [...code.matchAll(/(?<![.\w])(\w+) = /g)].some(([, name]) => mayBeLocal(name));
  const writes = (text.match(DEFERRED) ?? []).filter((code) => /patch|update|save|close|persist/i.test(code));
  return writes.some((code) => /[(, ]&\w+[,)]/.test(code) || assignsLocal(code));
});
