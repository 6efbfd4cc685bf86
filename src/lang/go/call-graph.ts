// Which functions may lead to a wanted one, judged by names before anything is parsed. It errs towards yes.
import {
  isTestDouble,
  Memo,
  noteInput,
  perScan,
  recordInputs,
  remember,
  testRoleOf,
  type Recorded,
} from "../../model/index.js";
import type { GoFile } from "./file.js";
import { perFunction, type GoFunction } from "./function.js";
import { mentionsIn, type Mention } from "./mentions.js";
import type { GoPackage } from "./package.js";
import { isGoSource } from "./paths.js";
import { loadGo } from "./program.js";

/** A call of something that the repository may not declare. */
export interface OutsideCall extends Mention {
  /** Present for a function of an imported package, such as `os.Exit`. */
  readonly id?: string;
}

/**
 * Makes a test of whether a function is marked, or may lead to one that is. A function that is used as a value
 * counts as called, and a method call leads to every method of that name and number of parameters.
 */
export function leadingTo(isMarked: (func: GoFunction) => boolean): (func: GoFunction) => boolean {
  const known = new WeakMap<GoFunction, Recorded<boolean>>();

  /** With the functions that are shown to have the same answer. */
  function search(start: GoFunction): { leads: boolean; alike: GoFunction[] } {
    const callers = new Map<GoFunction, GoFunction | undefined>([[start, undefined]]);
    for (const func of callers.keys()) {
      const earlier = known.get(func);
      noteInput(earlier?.inputs);
      if (earlier?.result === false) continue;
      if (earlier?.result ?? isMarked(func)) {
        const alike = [];
        for (let each: GoFunction | undefined = func; each; each = callers.get(each)) alike.push(each);
        return { leads: true, alike };
      }
      for (const callee of calleesOf(func)) if (!callers.has(callee)) callers.set(callee, func);
    }
    return { leads: false, alike: [...callers.keys()] };
  }

  return perFunction((start) => {
    const { result, inputs } = recordInputs(() => search(start));
    for (const func of result.alike) if (!known.has(func)) known.set(func, { result: result.leads, inputs });
    return result.leads;
  });
}

const outsideCalls = new WeakMap<GoFunction, readonly OutsideCall[]>();

/** All but its calls of the repository's plain functions. */
export function outsideCallsOf(func: GoFunction): readonly OutsideCall[] {
  return remember(outsideCalls, func, () => {
    const { file } = func;
    const calls: OutsideCall[] = [];
    for (const mention of mentionsOf(func)) {
      const { name, qualifier, argumentCount, firstArgument } = mention;
      if (argumentCount === undefined || (qualifier === undefined && !isUnmatched(func, mention))) continue;
      const path = importPathOf(file, mention);
      calls.push({ name, qualifier, argumentCount, firstArgument, id: path && `${path}.${name}` });
    }
    return calls;
  });
}

/** No function or method of the repository fits a call that this function makes. */
export function isUnmatched({ file }: GoFunction, call: Mention): boolean {
  return targetsOf(file, call).length === 0;
}

const callees = new WeakMap<GoFunction, ReadonlySet<GoFunction>>();

function calleesOf(func: GoFunction): ReadonlySet<GoFunction> {
  return remember(callees, func, () => {
    const found = new Set<GoFunction>();
    for (const mention of mentionsOf(func)) for (const callee of targetsOf(func.file, mention)) found.add(callee);
    return found;
  });
}

function importPathOf(file: GoFile, { qualifier }: Mention): string | undefined {
  return qualifier ? file.outline.importsByName.get(qualifier)?.path : undefined;
}

function mentionsOf({ file, chunk }: GoFunction): readonly Mention[] {
  return mentionsIn(file.source, chunk);
}

function targetsOf(file: GoFile, mention: Mention): readonly GoFunction[] {
  const { name, qualifier, argumentCount } = mention;
  const home = file.package;
  if (qualifier === undefined) return declaredIn(home, name).filter(({ receiver }) => !receiver);
  const path = importPathOf(file, mention);
  const imported = path === undefined ? undefined : home.imported(path);
  if (path !== undefined && !imported) return NONE;
  const functions = imported ? declaredIn(imported, name).filter(({ receiver }) => !receiver) : NONE;
  if (functions.length > 0) return functions;

  // A variable may hide an import, as `scope` often does. Nothing outside its package can be a method value here.
  const isPrivate = argumentCount === undefined || !/^[A-Z]/.test(name);
  const methods = isPrivate ? declaredIn(home, name) : exportedMethods(home, name);
  return methods.filter((method) => method.receiver && (argumentCount === undefined || takes(method, argumentCount)));
}

const NONE: readonly GoFunction[] = [];

function takes({ signature }: GoFunction, argumentCount: number): boolean {
  const count = signature?.parameters.length ?? argumentCount;
  return signature?.variadic ? argumentCount >= count - 1 : argumentCount === count;
}

/** The names of a file's functions and methods, without splitting it. */
function namesIn(bytes: Buffer) {
  const headers = bytes.toString("latin1").matchAll(/\nfunc\s*(\([^)]*\))?\s*(\w+)/g);
  return [...headers].map(({ 1: receiver, 2: name = "" }) => ({ name, isMethod: receiver !== undefined }));
}

function filesByName(files: readonly GoFile[], { onlyMethods }: { onlyMethods: boolean }): Map<string, Set<GoFile>> {
  const byName = new Map<string, Set<GoFile>>();
  for (const file of files) {
    for (const { name, isMethod } of file.source.summary(namesIn)) {
      if (isMethod || !onlyMethods) byName.set(name, (byName.get(name) ?? new Set<GoFile>()).add(file));
    }
  }
  return byName;
}

/** Finds the functions and methods of a name in some files, and splits only the files that have one. */
function indexOf(files: readonly GoFile[], options: { onlyMethods: boolean }): (name: string) => readonly GoFunction[] {
  const byName = filesByName(files, options);
  const found = new Memo((name: string) =>
    [...(byName.get(name) ?? [])].flatMap((file) => file.functions.filter((func) => func.name === name)),
  );
  return (name) => (byName.has(name) ? found.get(name) : NONE);
}

const indexesOf = perScan((scan) => ({
  ofPackages: new Memo(({ files }: GoPackage) => {
    const sources = files.filter(({ path }) => isGoSource(path));
    return indexOf(sources, { onlyMethods: false });
  }),
  ofMethods: new Memo((isForTests: boolean) => {
    const real = loadGo(scan)
      .allFilesMentioning(["func ("])
      .filter(({ path }) => !isTestDouble(path));
    // Shipped code calls nothing in a folder of tests.
    const reachable = real.filter(({ path }) => isForTests || !testRoleOf(path));
    return indexOf(reachable, { onlyMethods: true });
  }),
}));

function declaredIn(home: GoPackage, name: string): readonly GoFunction[] {
  return indexesOf(home.program.scan).ofPackages.get(home)(name);
}

function exportedMethods({ program, folder }: GoPackage, name: string): readonly GoFunction[] {
  return indexesOf(program.scan).ofMethods.get(testRoleOf(`${folder}/`) !== undefined)(name);
}
