// Whether a program may run some code. It errs towards yes, so that a no is proof that the code is dead.
import {
  functionOf,
  hasOutsideCall,
  isExported,
  symbolFor,
  symbolOf,
  typeOf,
  walk,
  withoutPointer,
  type GoFile,
  type GoFunction,
  type GoPackage,
  type Syntax,
  type ValueDeclaration,
} from "../../lang/go/index.js";
import { noteInput, once, recordInputs, remember, type Recorded } from "../../model/index.js";
import { CONTROLLER_RUNTIME, libraryFunction } from "../controllers/go/index.js";
import { MANAGER_MARKERS, type Main } from "./mains.js";

/** A declaration that holds code. */
export type Code = GoFunction | ValueDeclaration;

/** Libraries call these on what they are given, so no call of them need be in the repository. */
const CALLED_BY_LIBRARIES =
  /^(Reconcile|Start|Run\w*|Execute|Handle|ServeHTTP|Default|Validate\w+|Inject\w+|Create|Update|Delete|Generic)$/;

/**
 * It searches backwards from the code in question. A function that is used as a value is reached, and a call on a
 * receiver whose type can't be resolved reaches every method of that name in the packages that the program imports.
 */
export class Reach {
  readonly packages: ReadonlySet<GoPackage>;
  readonly #known = new Map<Code, Recorded<boolean>>();

  constructor(readonly program: Main) {
    this.packages = new Set(program.packages);
  }

  has(code: Code): boolean {
    if (!this.packages.has(code.file.package)) return false;
    const known = this.#answerFor(code);
    if (known !== undefined) return known;
    const seen = new Set([code]);
    const answer = recordInputs(() => this.#search(seen));
    // A search that fails shows all that it met to be dead.
    for (const each of answer.result ? [code] : seen) this.#known.set(each, answer);
    return answer.result;
  }

  /** The code of the program's packages whose text holds a marker, reached or not. */
  codeMentioning(marker: string): Code[] {
    return this.program.packages.flatMap(({ files }) => files.flatMap((file) => codeIn(file, marker)));
  }

  /** Importing a package that can, or one with a `NewManager` of its own, is not enough. */
  readonly createsManager = once(() =>
    MANAGER_MARKERS.flatMap((marker) => this.codeMentioning(marker)).some(
      (code) => callsNewManager(code) && this.has(code),
    ),
  );

  #answerFor(code: Code): boolean | undefined {
    const known = this.#known.get(code);
    noteInput(known?.inputs);
    return known?.result;
  }

  /** @param seen The code to start from. It gains the users that are met. */
  #search(seen: Set<Code>): boolean {
    for (const code of seen) {
      if (this.#isEntry(code)) return true;
      for (const user of usersOf(code, this.packages)) {
        const isReached = this.#answerFor(user);
        // Every variable's initialiser runs, whether the variable is used or not.
        if (user.kind === "var" || this.#isEntry(user) || isReached) return true;
        if (isReached === undefined) seen.add(user);
      }
    }
    return false;
  }

  #isEntry(code: Code): boolean {
    if (code.kind !== "func") return false;
    if (code.receiver) return CALLED_BY_LIBRARIES.test(code.name);
    return code.name === "init" || (code.name === "main" && code.file.package === this.program.main.file.package);
  }
}

const reaches = new WeakMap<GoFunction, Reach>();

/** One for each program, so that what one search has proved serves the next. */
export function reachFrom(program: Main): Reach {
  return remember(reaches, program.main, () => new Reach(program));
}

function callsNewManager(code: Code): boolean {
  if (code.kind !== "func") return code.file.source.mentions(CONTROLLER_RUNTIME);
  return hasOutsideCall(code, ({ id }) => libraryFunction(id)?.creates === "manager");
}

export function codeIn(file: GoFile, marker: string): Code[] {
  if (!file.source.mentions(marker)) return [];
  const mayBeValue = file.outline.chunks.some(
    ({ keyword, start, end }) => /^(var|const)$/.test(keyword) && file.source.text.slice(start, end).includes(marker),
  );
  const values = mayBeValue ? file.specsMentioning(marker).filter((spec) => spec.kind !== "type") : [];
  return [...file.functions.filter((func) => func.mentions(marker)), ...values];
}

/** Empty for a function that can't be parsed. */
export function bodyOf(code: Code): readonly Syntax[] {
  if (code.kind === "func") return code.syntax?.body ?? [];
  return code.value ? [code.value] : [];
}

/** The code in these packages that may call or mention some other code. */
export function* usersOf(target: Code, packages: Iterable<GoPackage>): Iterable<Code> {
  const home = target.file.package;
  const isMethod = target.kind === "func" && target.receiver !== undefined;
  const imports = (file: GoFile) => file.importPaths.some((path) => file.package.imported(path) === home);
  const canSee = (file: GoFile) => file.package === home || isMethod || imports(file);
  const word = new RegExp(String.raw`${isMethod ? String.raw`\.\s*` : String.raw`(?<!\w)`}${target.name}(?!\w)`);

  for (const each of isExported(target.name) ? packages : [home]) {
    const files = each.filesMentioning(target.name).filter(canSee);
    for (const code of files.flatMap((file) => codeIn(file, target.name))) {
      if (code !== target && (code.kind !== "func" || code.mentions(word)) && mayUse(code, target)) yield code;
    }
  }
}

function mayUse(user: Code, target: Code): boolean {
  let isUsed = user.kind === "func" && !user.syntax;
  walk(bodyOf(user), (node) => {
    isUsed ||= mayReferTo(user.file, node, target);
    return !isUsed;
  });
  return isUsed;
}

/** Files with different build tags may declare one name, so names are compared and not declarations. */
function mayReferTo(file: GoFile, node: Syntax, target: Code): boolean {
  if ((node.kind !== "name" && node.kind !== "selector") || node.name !== target.name) return false;
  const symbol = symbolOf(file, node);
  if (target.kind !== "func" || !target.receiver) return symbol?.id === symbolFor(target).id;
  if (symbol || node.kind !== "selector") return false;

  const method = functionOf(file, node);
  if (method) return method.receiver === target.receiver && method.file.package === target.file.package;
  // A type from outside may be an interface, but not if this is a literal of it.
  const receiver = withoutPointer(node.operand);
  const type = receiver.kind === "composite" ? typeOf(file, receiver) : undefined;
  return type?.kind !== "named" || type.declaration !== undefined;
}
