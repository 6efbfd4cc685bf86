import { countNewlines, lineOf, type Location } from "../../model/index.js";

/** Output lines from `from` (counted from 0) up to the next span were written at `at`. */
interface Span {
  readonly from: number;
  readonly at: Location;
  /** Whether the lines were copied one for one, so that each next one comes from the next source line. */
  readonly copied: boolean;
}

/** The first and last of a run of lines, counted from 0. */
type LineRange = readonly [number, number];

/** A string that knows where each of its lines was written, and which of them rest on an assumption. */
export class TracedText {
  #spanStarts?: number[];
  #uncertainLines?: Set<number>;

  constructor(
    readonly text: string,
    readonly spans: readonly Span[],
    readonly uncertainRanges: readonly LineRange[] = [],
  ) {}

  /** Text that stands in a file just so, starting at `at`. */
  static copiedFrom(at: Location, text: string): TracedText {
    return new TracedText(text, [{ from: 0, at, copied: true }]);
  }

  /** Text that the action at `at` computed. */
  static computedAt(at: Location, text: string): TracedText {
    return new TracedText(text, [{ from: 0, at, copied: false }]);
  }

  /** Text with an origin for each line. */
  static ofLines(lines: readonly string[], origins: readonly Location[]): TracedText {
    return new TracedText(
      lines.join("\n"),
      origins.map((at, from) => ({ from, at, copied: false })),
    );
  }

  /** Where the first word of a line, counted from 0, was written. */
  origin(line: number): Location | undefined {
    this.#spanStarts ??= this.spans.map(({ from }) => from);
    const span = this.spans[lineOf(this.#spanStarts, line) - 1];
    if (!span?.copied) return span?.at;
    return { path: span.at.path, line: span.at.line + Math.max(0, line - span.from) };
  }

  isUncertain([first, last]: LineRange): boolean {
    this.#uncertainLines ??= new Set(this.uncertainRanges.flatMap(linesOf));
    const uncertain = this.#uncertainLines;
    return uncertain.size > 0 && linesOf([first, last]).some((line) => uncertain.has(line));
  }

  /** The same lines in other words, moved down by `shift`. */
  edited(text: string, shift = 0): TracedText {
    if (shift === 0) return new TracedText(text, this.spans, this.uncertainRanges);
    return new TracedText(
      text,
      this.spans.map((span) => ({ ...span, from: span.from + shift })),
      this.uncertainRanges.map(([from, to]) => [Math.max(0, from + shift), Math.max(0, to + shift)]),
    );
  }
}

function linesOf([first, last]: LineRange): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/** Joins traced pieces. A line belongs to the piece that puts the first word on it. */
export class Writer {
  #text = "";
  #line = 0;
  #lineIsBlank = true;
  #lastFilledLine = 0;
  readonly #spans: Span[] = [];
  readonly #uncertainRanges: LineRange[] = [];

  /** The number of characters written so far. */
  get length(): number {
    return this.#text.length;
  }

  write(piece: TracedText, uncertain: boolean): void {
    const { text } = piece;
    const start = this.#line;
    const newlines = countNewlines(text);
    this.#trace(piece, this.#lineIsBlank ? 0 : 1, newlines);
    this.#text += text;
    this.#line += newlines;

    const firstWord = text.search(/\S/);
    if (firstWord === -1) {
      this.#lineIsBlank ||= newlines > 0;
      if (piece.uncertainRanges.length > 0) this.markLastLineUncertain();
      return;
    }
    const trailingNewlines = countNewlines(text.slice(text.trimEnd().length));
    this.#lineIsBlank = trailingNewlines > 0;
    this.#lastFilledLine = this.#line - trailingNewlines;
    if (uncertain) this.#uncertainRanges.push([start + countNewlines(text, firstWord), this.#lastFilledLine]);
    else
      for (const [from, to] of piece.uncertainRanges)
        this.#uncertainRanges.push([start + from, start + Math.min(to, newlines)]);
  }

  /** Says that something might have followed the last words. */
  markLastLineUncertain(): void {
    this.#uncertainRanges.push([this.#lastFilledLine, this.#lastFilledLine]);
  }

  finish(): TracedText {
    return new TracedText(this.#text, this.#spans, this.#uncertainRanges);
  }

  #trace({ spans }: TracedText, first: number, last: number): void {
    if (first > last) return;
    for (const [index, { from, at, copied }] of spans.entries()) {
      if (from > last) break;
      if ((spans[index + 1]?.from ?? Infinity) <= first) continue;
      const skipped = copied ? Math.max(0, first - from) : 0;
      const span = {
        from: this.#line + Math.max(from, first),
        at: skipped === 0 ? at : { path: at.path, line: at.line + skipped },
        copied,
      };
      if (this.#spans.at(-1)?.from === span.from) this.#spans.pop();
      this.#spans.push(span);
    }
  }
}
