import { isDeepStrictEqual } from "node:util";
import { Content, UnreadableFile, type Encoding, type Problem } from "./content.js";
import { FileAnswer, LineAnswer } from "./file-answers.js";
import { mayChange, noteInput, wantsInputsOfFile, withoutNoting, type Input } from "./inputs.js";
import { lineOf, lineStarts } from "./lines.js";
import { Reading, type Summary } from "./reading.js";
import { remember } from "./remember.js";

let filesMade = 0;

/**
 * One version of one file, read when first needed. An unchanged file is the same object in the base
 * and the head, and in the App from one run to the next, so `perFile` results are shared too.
 */
export class SourceFile {
  readonly reading = new Reading();
  #loaded?: Content;
  #lineStarts?: number[];
  #whole?: Input;

  /**
   * @param load Gives the file's bytes as they were saved, or throws `UnreadableFile`.
   * @param version Equal only for files that are certain to read alike.
   */
  constructor(
    readonly path: string,
    readonly load: () => Buffer,
    readonly version = String(++filesMade),
  ) {}

  static of(path: string, content: string | Buffer): SourceFile {
    return new SourceFile(path, () => (typeof content === "string" ? Buffer.from(content) : content));
  }

  static unreadable(path: string, reason: string): SourceFile {
    const refuse = () => {
      throw new UnreadableFile(reason);
    };
    return new SourceFile(path, refuse, reason);
  }

  get problem(): Problem | undefined {
    const { problem } = this.#content;
    this.reading.problem = problem?.reason ?? null;
    if (wantsInputsOfFile(this.path)) noteInput(new FileAnswer(this, problemIn, undefined, problem));
    return problem;
  }

  get encoding(): Encoding {
    this.noteWhole();
    return this.#content.encoding;
  }

  /** The content as UTF-8, with its own line ends. Empty if it can't be read. */
  get bytes(): Buffer {
    this.noteWhole();
    return this.#content.bytes;
  }

  /** The content with `\n` line ends, whatever it was saved with. Empty if the file has a `problem`. */
  get text(): string {
    this.noteWhole();
    return this.#content.text;
  }

  /** The prefilter. A string is sought in the bytes, without decoding; a pattern must not be global or sticky. */
  mentions(marker: string | RegExp): boolean {
    const { markers } = this.reading;
    // Keeping the answer for a string costs nearly as much as the search. It pays only if another version may come.
    const isKept = typeof marker !== "string" || mayChange(this.path);
    const found = (isKept ? markers.get(marker) : undefined) ?? this.#content.holds(marker);
    if (isKept) markers.set(marker, found);
    if (wantsInputsOfFile(this.path)) noteInput(new FileAnswer(this, mentions, marker, found));
    return found;
  }

  /** Computed once. Unlike `perFile`, it lets an edit that leaves the summary the same count as none. */
  summary<T>(summarise: Summary<T>): T {
    const summary = remember(this.reading.summaries, summarise, () => summarise(this.#content, this.path)) as T;
    if (wantsInputsOfFile(this.path)) noteInput(new FileAnswer(this, summaryOf, summarise, summary));
    return summary;
  }

  /** The content is handed out, so anything may depend on any of it. */
  noteWhole(): void {
    this.reading.isWhole = true;
    if (wantsInputsOfFile(this.path))
      noteInput((this.#whole ??= new FileAnswer(this, versionOf, undefined, this.version)));
  }

  /**
   * Notes one part of this file as an input, in place of the whole.
   * @param read Gives the part as plain data. It must be no closure.
   */
  part<Detail, T>(read: (file: SourceFile, detail: Detail) => T, detail: Detail): T {
    if (!wantsInputsOfFile(this.path)) return read(this, detail);
    const answer = withoutNoting(() => read(this, detail));
    noteInput(new FileAnswer(this, read, detail, answer));
    return answer;
  }

  /** Like `part`, for the line on which a part starts. */
  lineOfPart<Detail>(read: (file: SourceFile, detail: Detail) => number, detail: Detail): number {
    const line = withoutNoting(() => read(this, detail));
    if (wantsInputsOfFile(this.path)) noteInput(new LineAnswer(this, read, detail, line));
    return line;
  }

  /** Whether all that was learnt of another version is true of this one too. */
  agreesWith({ isWhole, problem, markers, summaries }: Reading): boolean {
    return (
      !isWhole &&
      (problem === undefined || problem === (this.problem?.reason ?? null)) &&
      [...markers].every(([marker, found]) => this.mentions(marker) === found) &&
      [...summaries].every(([summarise, summary]) => isDeepStrictEqual(this.summary(summarise), summary))
    );
  }

  /** The line that holds this offset into `text`. */
  lineAt(offset: number): number {
    return lineOf(this.#starts, offset);
  }

  /** The text of a line, without its end. */
  line(number: number): string | undefined {
    const start = this.#starts[number - 1];
    const next = this.#starts[number];
    return start === undefined ? undefined : this.text.slice(start, next === undefined ? undefined : next - 1);
  }

  get #starts(): number[] {
    this.noteWhole();
    return (this.#lineStarts ??= lineStarts(this.text));
  }

  get #content(): Content {
    return (this.#loaded ??= Content.from(this.load));
  }
}

const problemIn = (file: SourceFile) => file.problem;
const mentions = (file: SourceFile, marker: string | RegExp) => file.mentions(marker);
const summaryOf = (file: SourceFile, summarise: Summary<unknown>) => file.summary(summarise);

function versionOf(file: SourceFile): string {
  file.noteWhole();
  return file.version;
}

/**
 * Remembers a result for as long as its file is kept. `compute` must depend on that file alone, never
 * on another file or on the config: editing a helper changes the verdict on a file that nobody touched.
 */
export function perFile<T>(compute: (file: SourceFile) => T): (file: SourceFile) => T {
  const results = new WeakMap<SourceFile, T>();
  return (file) => {
    file.noteWhole();
    return results.get(file) ?? withoutNoting(() => remember(results, file, compute));
  };
}
