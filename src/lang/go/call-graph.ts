// Which functions may lead to a wanted one, judged by names before anything is parsed. It errs towards yes.
import { isTestDouble, remember, testRoleOf } from "../../model/index.js";
import { mentionsIn, type Mention } from "./mentions.js";
import { isGoSource } from "./paths.js";
import type { GoFile, GoFunction, GoPackage, GoProgram } from "./program.js";

/** A call of something that the repository may not declare. */
export interface OutsideCall extends Mention {
  /** Present for a function of an imported package, such as `os.Exit`. */
  readonly id?: string;
  /** No function or method of the repository fits it. */
  readonly isUnmatched: boolean;
}

/**
 * Makes a test of whether a function is marked, or may lead to one that is. A function that is used as a value
 * counts as called, and a method call leads to every method of that name and number of parameters.
 */
export function leadingTo(isMarked: (func: GoFunction) => boolean): (func: GoFunction) => boolean {
  const known = new WeakMap<GoFunction, boolean>();
  return (start) => {
    const callers = new Map<GoFunction, GoFunction | undefined>([[start, undefined]]);
    for (const func of callers.keys()) {
      if (known.get(func) === false) continue;
      if (known.get(func) ?? isMarked(func)) {
        for (let each: GoFunction | undefined = func; each; each = callers.get(each)) known.set(each, true);
        return true;
      }
      for (const callee of edgesOf(func).callees) if (!callers.has(callee)) callers.set(callee, func);
    }
    for (const func of callers.keys()) known.set(func, false);
    return false;
  };
}

/** All but its calls of the repository's plain functions. */
export function outsideCallsOf(func: GoFunction): readonly OutsideCall[] {
  return edgesOf(func).outside;
}

interface Edges {
  readonly callees: ReadonlySet<GoFunction>;
  readonly outside: readonly OutsideCall[];
}

const edges = new WeakMap<GoFunction, Edges>();

function edgesOf(func: GoFunction): Edges {
  return remember(edges, func, () => {
    const callees = new Set<GoFunction>();
    const outside: OutsideCall[] = [];
    const { file } = func;
    for (const mention of mentionsOf(func).slice(1)) {
      const { name, qualifier, argumentCount } = mention;
      const path = qualifier ? file.outline.importsByName.get(qualifier)?.path : undefined;
      const found = targetsOf(file, mention, path);
      for (const callee of found) callees.add(callee);
      const isOwnFunction = qualifier === undefined && found.length > 0;
      if (argumentCount === undefined || isOwnFunction) continue;
      outside.push({ ...mention, id: path && `${path}.${name}`, isUnmatched: found.length === 0 });
    }
    return { callees, outside };
  });
}

function mentionsOf({ file, chunk }: GoFunction): readonly Mention[] {
  return mentionsIn(file.source, chunk);
}

function targetsOf(file: GoFile, { name, qualifier, argumentCount }: Mention, path: string | undefined): GoFunction[] {
  const home = file.package;
  if (qualifier === undefined) return declaredIn(home, name).filter(({ receiver }) => !receiver);
  const imported = path === undefined ? undefined : home.imported(path);
  const functions = imported ? declaredIn(imported, name).filter(({ receiver }) => !receiver) : [];
  if (functions.length > 0) return functions;

  // A variable may hide an import, as `scope` often does. Nothing outside its package can be a method value here.
  const isPrivate = argumentCount === undefined || !/^[A-Z]/.test(name);
  const mayBeVariable = path === undefined || imported !== undefined;
  const methods = !mayBeVariable ? [] : isPrivate ? declaredIn(home, name) : exportedMethods(home, name);
  return methods.filter((method) => method.receiver && (argumentCount === undefined || takes(method, argumentCount)));
}

function takes(method: GoFunction, argumentCount: number): boolean {
  return mentionsOf(method)[0]?.argumentCount === argumentCount || method.mentions(/^[^{]*\.\.\./);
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
      if (isMethod || !onlyMethods) remember(byName, name, () => new Set()).add(file);
    }
  }
  return byName;
}

function named(files: Iterable<GoFile> | undefined, name: string): GoFunction[] {
  return [...(files ?? [])].flatMap((file) => file.functions.filter((func) => func.name === name));
}

const packageIndexes = new WeakMap<GoPackage, Map<string, Set<GoFile>>>();
const programIndexes = new WeakMap<
  GoProgram,
  { files: Map<string, Set<GoFile>>; methods: Map<string, GoFunction[]> }
>();

function declaredIn(home: GoPackage, name: string): GoFunction[] {
  const index = remember(packageIndexes, home, () => {
    return filesByName(
      home.files.filter(({ path }) => isGoSource(path)),
      { onlyMethods: false },
    );
  });
  return named(index.get(name), name);
}

function exportedMethods({ program, folder }: GoPackage, name: string): GoFunction[] {
  // Shipped code calls nothing in a folder of tests.
  const isInTests = testRoleOf(`${folder}/`) !== undefined;
  const { files, methods } = remember(programIndexes, program, () => {
    const real = program.allFilesMentioning(["func ("]).filter(({ path }) => !isTestDouble(path));
    return { files: filesByName(real, { onlyMethods: true }), methods: new Map<string, GoFunction[]>() };
  });
  return remember(methods, `${name} ${isInTests}`, () => {
    const reachable = [...(files.get(name) ?? [])].filter(({ path }) => isInTests || !testRoleOf(path));
    return named(reachable, name);
  });
}
