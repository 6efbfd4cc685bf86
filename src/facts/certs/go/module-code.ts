import {
  walk,
  type GoFile,
  type GoFunction,
  type GoModule,
  type GoProgram,
  type Syntax,
} from "../../../lang/go/index.js";
import type { ValueDeclaration } from "../../../lang/go/index.js";
import { isInstalled } from "../../installs/scope.js";

const MAX_STEPS = 2_000_000;

export class TooManySteps extends Error {}

/** A node, and the way to it. */
export interface Spot {
  readonly func: GoFunction;
  readonly node: Syntax;
  /** From a statement of the function's body down to `node`, which is last. */
  readonly route: readonly Syntax[];
}

/** The shipped code of one module, searched by text so that only what may matter is parsed. */
export class ModuleCode {
  /** Whether a function that was asked for could not be parsed. */
  hasGaps = false;
  #steps = MAX_STEPS;
  readonly #files = new Map<string | RegExp, GoFile[]>();

  constructor(
    private readonly program: GoProgram,
    private readonly module: GoModule | undefined,
  ) {}

  step(count = 1): void {
    if ((this.#steps -= count) < 0) throw new TooManySteps();
  }

  filesMentioning(marker: string | RegExp): GoFile[] {
    let files = this.#files.get(marker);
    if (!files) {
      this.step(MAX_STEPS / 1000);
      files = this.program
        .filesMentioning([marker])
        .filter((file) => isInstalled(file.path) && file.package.module === this.module);
      this.#files.set(marker, files);
    }
    return files;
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
  find(func: GoFunction, wanted: (node: Syntax, ancestors: readonly Syntax[]) => boolean): Spot[] {
    const spots: Spot[] = [];
    this.hasGaps ||= !func.syntax;
    walk(func.syntax?.body ?? [], (node, ancestors) => {
      this.step();
      if (wanted(node, ancestors)) spots.push({ func, node, route: [...ancestors, node] });
    });
    return spots;
  }
}
