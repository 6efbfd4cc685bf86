import { costlyAnswerTo, Memo, once, wantsInputsOfFile, withoutNoting, type Scan } from "../../model/index.js";
import type { Func } from "./ast.js";
import type { GoFile } from "./file.js";
import type { Chunk } from "./outline.js";
import { headerOf, holds, lineOf, textOf } from "./parts.js";
import { loadGo } from "./program.js";
import { syntaxOf } from "./syntax.js";

/** A function or method of the repository. Only `syntax` parses it. */
export class GoFunction {
  readonly kind = "func";
  readonly name: string;
  /** The name of its receiver's type. */
  readonly receiver: string | undefined;
  #answers?: Memo<Test, boolean>;
  #text?: () => string;
  #signature?: () => Func | undefined;
  #syntax?: () => Func | undefined;

  constructor(
    readonly file: GoFile,
    readonly chunk: Chunk,
  ) {
    this.name = chunk.names[0] ?? "_";
    this.receiver = chunk.receiver;
  }

  get line(): number {
    return this.file.source.lineOfPart(lineOf, this.chunk.id);
  }

  get text(): string {
    return (this.#text ??= once(() => this.file.source.part(textOf, this.chunk.id)))();
  }

  /** See `perFunction`. */
  passes(test: Test): boolean {
    return (this.#answers ??= new Memo((each: Test) => this.#ask(each))).get(test);
  }

  #ask(test: Test): boolean {
    const { path, package: home } = this.file;
    return costlyAnswerTo(testAt, home.program.scan, { test, path, id: this.chunk.id }) === true;
  }

  mentions(marker: string | RegExp): boolean {
    return holds(this.text, marker);
  }

  /** Its parameters and results. Where its header is one line, as nearly all are, the body is not parsed. */
  get signature(): Func | undefined {
    return (this.#signature ??= once(() => this.#parseHeader() ?? this.syntax))();
  }

  #parseHeader(): Func | undefined {
    const { source } = this.file;
    const { header, id } = this.chunk;
    if (wantsInputsOfFile(source.path)) source.part(headerOf, id);
    return header && withoutNoting(() => syntaxOf(source, header).func);
  }

  /** Undefined if it can't be parsed. Its file is then listed as skipped, and nothing may be claimed of it. */
  get syntax(): Func | undefined {
    return (this.#syntax ??= once(() => this.file.parse(this.chunk).func))();
  }
}

type Test = (func: GoFunction) => boolean;

/**
 * Remembers a test's answers. Only the answer is an input of whoever asks, however much code the test reads.
 * Make it once, at the top of a module.
 */
export function perFunction(test: Test): Test {
  return (func) => func.passes(test);
}

function testAt(scan: Scan, { test, path, id }: { test: Test; path: string; id: string }) {
  const func = loadGo(scan).fileAt(path)?.functionWithId(id);
  return func && test(func);
}
