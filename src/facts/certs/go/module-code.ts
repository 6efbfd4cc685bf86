import { functionOf, symbolOf, walk } from "../../../lang/go/index.js";
import type { Declaration, GoFile, GoFunction, GoModule, GoProgram } from "../../../lang/go/index.js";
import type { Syntax, ValueDeclaration } from "../../../lang/go/index.js";
import { Budget, remember } from "../../../model/index.js";
import { isInstalled } from "../../installs/scope.js";

const LIMITS = { steps: 2_000_000, depth: 600 };
const STEPS_PER_SEARCH = 2000;

/** A node of a function. */
export interface NodePath {
  readonly func: GoFunction;
  readonly node: Syntax;
  /** From a statement of the function's body down to the parent of `node`. */
  readonly ancestors: readonly Syntax[];
}

/** The shipped code of one module, searched by text so that only what may matter is parsed. */
export class ModuleCode {
  /** For all searches of the module and all runs of the interpreter over it. */
  readonly budget = new Budget(LIMITS);
  /** Whether a function that was asked for could not be parsed. */
  hasGaps = false;
  readonly #files = new Map<string | RegExp, GoFile[]>();

  constructor(
    private readonly program: GoProgram,
    private readonly module: GoModule | undefined,
  ) {}

  filesMentioning(marker: string | RegExp): GoFile[] {
    return remember(this.#files, marker, () => {
      this.budget.spend(STEPS_PER_SEARCH);
      return this.program
        .filesMentioning([marker])
        .filter((file) => isInstalled(file.path) && file.package.module === this.module);
    });
  }

  functionsMentioning(...markers: (string | RegExp)[]): GoFunction[] {
    const found = markers.flatMap((marker) =>
      this.filesMentioning(marker).flatMap((file) => file.functions.filter((func) => func.mentions(marker))),
    );
    return [...new Set(found)];
  }

  /** The top-level constants and variables that are declared in one group with this text. */
  valuesMentioning(text: string): ValueDeclaration[] {
    return this.filesMentioning(text)
      .flatMap((file) => file.specsMentioning(text))
      .filter((spec) => spec.kind !== "type");
  }

  /** The nodes of a function that pass a test. */
  find(func: GoFunction, isWanted: (node: Syntax, ancestors: readonly Syntax[]) => boolean): NodePath[] {
    const found: NodePath[] = [];
    this.hasGaps ||= !func.syntax;
    walk(func.syntax?.body ?? [], (node, ancestors) => {
      this.budget.spend();
      if (isWanted(node, ancestors)) found.push({ func, node, ancestors: [...ancestors] });
    });
    return found;
  }

  /** Where the module's other functions name a declaration. Calls through an interface are not found. */
  referencesTo(target: Declaration): NodePath[] {
    return this.functionsMentioning(target.name)
      .filter((func) => func !== target)
      .flatMap((func) => this.find(func, (node) => isNameOf(target, func.file, node)));
  }

  /** The top-level values whose initialiser names a declaration. */
  valuesMadeFrom(target: Declaration): ValueDeclaration[] {
    return this.valuesMentioning(target.name).filter(({ file, value }) =>
      nodesOf(value ? [value] : []).some((node) => isNameOf(target, file, node)),
    );
  }
}

function isNameOf(target: Declaration, file: GoFile, node: Syntax): boolean {
  if ((node.kind !== "name" && node.kind !== "selector") || node.name !== target.name) return false;
  return (target.kind === "func" ? functionOf(file, node) : symbolOf(file, node)?.declaration) === target;
}

/** These nodes and all below them. */
export function nodesOf(roots: readonly Syntax[]): Syntax[] {
  const nodes: Syntax[] = [];
  walk(roots, (node) => void nodes.push(node));
  return nodes;
}

export function isCallee({ node, ancestors }: NodePath): boolean {
  const parent = ancestors.at(-1);
  return parent?.kind === "call" && parent.callee === node;
}

export function isExported({ name }: Declaration): boolean {
  return /^\p{Lu}/u.test(name);
}

export function isProgramStart({ name }: Declaration): boolean {
  return name === "main" || name === "init";
}
