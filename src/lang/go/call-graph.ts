// Which functions may lead to a wanted one, judged by names before anything is parsed. It errs towards yes.
import { noteInput, recordInputs, remember, type Recorded } from "../../model/index.js";
import type { GoFile } from "./file.js";
import { perFunction, type GoFunction } from "./function.js";
import { functionWith, takes, takesContext, type Header } from "./headers.js";
import { mentionOf, mentionsIn, type CallMention, type Mention, type Mentions } from "./mentions.js";
import type { GoPackage } from "./package.js";
import { isGoSource } from "./paths.js";

/** A call of something that the repository may not declare. */
export interface OutsideCall extends CallMention {
  /** Present for a function of an imported package, such as `os.Exit`. */
  readonly id?: string;
}

/**
 * Makes a test of whether a function is marked, or may lead to one that is. A function that is used as a value
 * counts as called, and a method call leads to every method of that name whose parameters fit.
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

/** Whether one of its calls passes a test. Those of the repository's plain functions are left out. */
export function hasOutsideCall(func: GoFunction, test: (call: OutsideCall) => boolean): boolean {
  return mentionsOf(func).calls.some((call) => {
    const { name, qualifier, argumentCount, firstArgument } = call;
    if (qualifier === undefined && !isUnmatched(func, call)) return false;
    const path = importPathOf(func.file, call);
    return test({ name, qualifier, argumentCount, firstArgument, id: path && `${path}.${name}` });
  });
}

/** No function or method of the repository fits a call that this function makes. */
export function isUnmatched(caller: GoFunction, call: CallMention): boolean {
  return targetsOf(caller, call).length === 0;
}

export function isNamedLikeContext(argument: string): boolean {
  return /ctx|context/i.test(argument);
}

/** Whether a call's first argument is named like a context, or is a variable that may have been given one. */
export function passesContext(caller: GoFunction, { firstArgument }: CallMention): boolean {
  if (isNamedLikeContext(firstArgument)) return true;
  return /^\w+$/.test(firstArgument) && possibleContextsIn(caller).has(firstArgument);
}

/** `parent context.Context` or `traced, span := start(ctx)` */
const BESIDE_CONTEXT = /\b\w+(?= context\.Context|(?:, \w+)? :?= [\w.(]*(?:[cC]ontext|[cC]tx))/g;
const possibleContexts = new WeakMap<GoFunction, ReadonlySet<string>>();

function possibleContextsIn(func: GoFunction): ReadonlySet<string> {
  return remember(possibleContexts, func, () => new Set(func.text.match(BESIDE_CONTEXT)));
}

const callees = new WeakMap<GoFunction, ReadonlySet<GoFunction>>();

function calleesOf(func: GoFunction): ReadonlySet<GoFunction> {
  return remember(callees, func, () => {
    const found = new Set<GoFunction>();
    const add = (header: Header) => {
      const callee = functionWith(header);
      if (callee) found.add(callee);
    };
    const { calls, values } = mentionsOf(func);
    calls.forEach((call) => targetsOf(func, call).forEach(add));
    values.forEach((value) => targetsOf(func, mentionOf(value)).forEach(add));
    return found;
  });
}

function importPathOf(file: GoFile, { qualifier }: Mention): string | undefined {
  return qualifier ? file.outline.importsByName.get(qualifier)?.path : undefined;
}

function mentionsOf({ file, chunk }: GoFunction): Mentions {
  return mentionsIn(file.source, chunk);
}

function targetsOf(caller: GoFunction, mention: Mention | CallMention): readonly Header[] {
  const { name, qualifier } = mention;
  const home = caller.file.package;
  if (qualifier === undefined) return home.headersNamed(name).filter(isFunction);
  const path = importPathOf(caller.file, mention);
  const imported = path === undefined ? undefined : home.imported(path);
  if (path !== undefined && !imported) return [];
  const functions = imported ? imported.headersNamed(name).filter(isFunction) : [];
  if (functions.length > 0) return functions;

  // A variable may hide an import, as `scope` often does. Nothing outside its package can be a method value here.
  const call = "argumentCount" in mention ? mention : undefined;
  const isPrivate = !call || !/^[A-Z]/.test(name);
  const methods = isPrivate ? home.headersNamed(name).filter(isMethod) : methodsInReachOf(home, name);
  if (!call || methods.length === 0) return methods;
  // A context may go by any name, so its lack rules out only the namesakes in other packages.
  const fits = (method: Header) =>
    takes(method, call.argumentCount) &&
    (!takesContext(method) || method.file.package === home || passesContext(caller, call));
  const fitting = methods.filter(fits);
  const own = fitting.filter(({ receiver, file }) => receiver === caller.receiver && file.package === home);
  return own.length > 0 && qualifier === remember(receiverNames, caller, soleNameOfReceiver) ? own : fitting;
}

const isMethod = ({ receiver, file }: Header) => receiver !== undefined && isGoSource(file.path);
const isFunction = ({ receiver, file }: Header) => receiver === undefined && isGoSource(file.path);

/** Shipped code calls nothing in a folder of tests. */
function methodsInReachOf(home: GoPackage, name: string): readonly Header[] {
  const methods = home.program.methodHeadersNamed(name);
  return home.isInTests ? methods : methods.filter(({ file }) => !file.package.isInTests);
}

const receiverNames = new WeakMap<GoFunction, string | undefined>();

/** Undefined if anything else has that name, as in `r :=`, `r, err :=`, `func(r *Other)` or `other.r.`. */
function soleNameOfReceiver({ text }: GoFunction): string | undefined {
  const [start, name] = /^func \((\w+) /.exec(text) ?? [];
  const namesake = new RegExp(String.raw`\b${name}((, \w+){0,8} :=| [*\w])|\.${name}\.`);
  return start && !namesake.test(text.slice(start.length)) ? name : undefined;
}
