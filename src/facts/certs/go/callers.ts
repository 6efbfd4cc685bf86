// The functions that lead to a conversion, found by going up from the functions that hold its sites.
import { lastName, type Declaration, type GoFunction } from "../../../lang/go/index.js";
import { isCallee, isExported, isProgramStart, type ModuleCode, type NodePath } from "./module-code.js";

/** In a large module, going up further reaches most of the code. */
const MAX_LEVELS = 8;

export class Callers {
  /** The holders of sites and all that lead to them, each with how many calls lie between it and a site. */
  readonly levels = new Map<GoFunction, number>();
  /** The methods among them that nothing names. An interface or a library calls them on whatever is constructed. */
  readonly indirectMethods = new Set<GoFunction>();
  /** Where one of them names or constructs another. */
  readonly references: NodePath[] = [];
  readonly #callersOf = new Map<GoFunction, GoFunction[]>();

  constructor(
    private readonly code: ModuleCode,
    holders: readonly GoFunction[],
    maxLevels = MAX_LEVELS,
  ) {
    for (const holder of holders) this.levels.set(holder, 0);
    for (const [func, level] of this.levels) {
      if (level === maxLevels) continue;
      const all = this.#referencesTo(func);
      // An unexported function that nothing names is there for tests.
      const live = all.filter((reference) => isExported(reference.func) || !this.isUnused(reference.func));
      const references = live.length > 0 ? live : all;
      const callers = references.map((reference) => reference.func);
      this.references.push(...references);
      this.#callersOf.set(func, callers);
      for (const caller of callers) if (!this.levels.has(caller)) this.levels.set(caller, level + 1);
    }
  }

  /** The outermost functions. Of several that call only each other, one stands for all. */
  get roots(): GoFunction[] {
    const outermostFirst = [...this.levels.keys()].reverse();
    const roots = outermostFirst.filter((func) => !this.#callersOf.get(func)?.length);
    for (const func of outermostFirst) if (!this.#isBelow(func, roots)) roots.push(func);
    return roots.reverse();
  }

  /** Whether a root has callers that are too far up to follow. */
  isCutOff(root: GoFunction): boolean {
    return !this.#callersOf.has(root) && this.#referencesTo(root).length > 0;
  }

  /** Whether nothing in the module can call a function. */
  isUnused(func: GoFunction): boolean {
    if (func.receiver !== undefined || isProgramStart(func)) return false;
    return this.code.referencesTo(func).length === 0 && this.code.valuesMadeFrom(func).length === 0;
  }

  #isBelow(func: GoFunction, roots: readonly GoFunction[]): boolean {
    const above = new Set([func]);
    for (const each of above) for (const caller of this.#callersOf.get(each) ?? []) above.add(caller);
    return roots.some((root) => above.has(root));
  }

  /** A function in a top-level list or table is used wherever that is. */
  #referencesTo(func: GoFunction): NodePath[] {
    const names = new Set<Declaration>([func]);
    for (const name of names) for (const value of this.code.valuesMadeFrom(name)) names.add(value);
    const references = [...names].flatMap((name) => this.code.referencesTo(name));
    const type = func.receiver === undefined ? undefined : func.file.package.lookUp(func.receiver);
    if (references.length > 0 || !type) return references;
    this.indirectMethods.add(func);
    return this.code.referencesTo(type).filter(isConstruction);
  }
}

/** `T{…}`, `new(T)` or `T(x)` */
function isConstruction(type: NodePath): boolean {
  const parent = type.ancestors.at(-1);
  if (parent?.kind === "composite") return parent.type === type.node;
  return isCallee(type) || (parent?.kind === "call" && lastName(parent.callee) === "new");
}
