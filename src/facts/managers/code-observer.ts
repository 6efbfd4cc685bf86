// Follows one declaration by itself, for code that no run from `main` is sure to get to.
import type { Expression, Func } from "../../lang/go/index.js";
import {
  builtFieldsOf,
  callFunction,
  callValue,
  evaluate,
  Frame,
  objectsWithin,
  only,
  type ExternalCall,
  type ObjectValue,
  type Path,
  type Run,
  type Value,
} from "../../lang/go/interpret/index.js";
import { LibraryObserver } from "../controllers/go/index.js";
import type { Code } from "./reach.js";

export class CodeObserver extends LibraryObserver {
  /** Each function literal as it was first evaluated. */
  readonly #closures = new Map<Func, { readonly value: Value; readonly path: Path }>();
  readonly #called = new Set<Func | undefined>();

  /** A closure that is only stored or returned is called too, since somebody may. */
  follow(code: Code): void {
    const { run } = this;
    if (code.kind === "func") callFunction(run, code);
    else if (code.value) run.inFrame(new Frame(code.file), evaluate.bind(undefined, run, code.value));

    for (const [syntax, { value, path }] of this.#closures) {
      if (this.#called.has(syntax)) continue;
      run.path = path;
      callValue(run, value, [], false);
    }
  }

  evaluated(expression: Expression, [value = []]: readonly Value[]): readonly Value[] | undefined {
    const isNew = expression.kind === "func" && !this.#closures.has(expression);
    if (isNew) this.#closures.set(expression, { value, path: this.run.path });
    return undefined;
  }

  beforeStatement(): void {
    this.#called.add(this.run.frame.syntax);
  }
}

const MAX_NESTING = 3;

/** The objects that a call is given: as they are, in a list, or in a literal such as its options or its receiver. */
export function objectsGivenTo(run: Run, { args, receiver }: ExternalCall): ObjectValue[] {
  const holder = receiver?.origin.builtAt ? [only(receiver)] : [];
  return [...objectsWithin([...args, ...holder], (object) => builtFieldsOf(run, object), MAX_NESTING)];
}
