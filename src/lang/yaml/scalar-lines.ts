import { lineOf, lineStarts } from "../../model/index.js";
import type { ScalarStyle, YamlScalar } from "../../model/index.js";

/** Maps an offset into a scalar's `text` to the source line that holds that character. */
export function sourceLines({ line, text, raw, style }: YamlScalar): (offset: number) => number {
  if (raw === undefined) return () => line;
  const starts = style === "literal" ? lineStarts(text) : foldedStarts(text, raw, style);
  return (offset) => line + lineOf(starts, offset) - 1;
}

/** Folding changes only white space, so counting the other characters aligns the text with its source. */
function foldedStarts(text: string, raw: string, style: ScalarStyle): number[] {
  let offset = 0;
  const skipSpace = () => {
    while (/[ \t\r\n]/.test(text.charAt(offset))) offset++;
  };
  return raw.split("\n").map((sourceLine, index) => {
    skipSpace();
    const start = index === 0 ? 0 : offset;
    for (let left = unescaped(sourceLine, style).replace(/[ \t\r\n]/g, "").length; left > 0; left--) {
      skipSpace();
      offset++;
    }
    return start;
  });
}

/** The line with each escape replaced by as many characters as it stands for, and white space by white space. */
function unescaped(line: string, style: ScalarStyle): string {
  if (style === "single") return line.replaceAll("''", "'");
  if (style !== "double") return line;
  return line.replace(/\\(?:x(..)|u(....)|U(........)|(.?))/g, (_, x?: string, u?: string, U?: string, c?: string) => {
    if (c !== undefined) return /^[ntr \t]?$/.test(c) ? " " : "?";
    return String.fromCodePoint(Math.min(parseInt(x ?? u ?? U ?? "", 16), 0x10ffff));
  });
}
