// Finds the inputs that reach some text as a field's value, where no block guards the text itself.
import { lineOf } from "../../model/index.js";
import type { Input, InputLog, PrintedPart } from "./inputs.js";

/** Anything longer is no name. */
const MAX_VALUE_LENGTH = 300;
const NAME_FIELD = /^[\s-]*(\w*[nN]ame|namespace|kind):/;
const NOTHING = /^(|""|''|<no value>)$/;

interface PrintedValue {
  readonly inputs: readonly Input[];
  /** It stands on a line that matches, and is empty there. Filling it in switches the line on. */
  readonly isBlank: boolean;
}

/** The values that were printed on a line which matches, or as a name in a document which does. */
export function* printedValues({ outputs }: InputLog, pattern: RegExp): Iterable<PrintedValue> {
  for (const { text, parts } of outputs) {
    if (!pattern.test(text)) continue;
    const starts = [0, ...Array.from(text.matchAll(/^---/gm), ({ index }) => index)];
    const matching = starts.map((start, index) => pattern.test(text.slice(start, starts[index + 1])));

    for (const part of parts) {
      if (!matching[lineOf(starts, part.start) - 1]) continue;
      const value = valueOf(text, part);
      const field = value === undefined ? "" : fieldUpTo(text, part);
      if (pattern.test(field)) yield { inputs: part.inputs, isBlank: NOTHING.test(value ?? "") };
      else if (NAME_FIELD.test(field) || mayWriteName(part)) yield { inputs: part.inputs, isBlank: false };
    }
  }
}

/** What a part printed, if that lies within one line. */
function valueOf(text: string, { start, end, block }: PrintedPart): string | undefined {
  // A block of several lines that printed nothing has no part in the line before it.
  const isElsewhere = start === end && block?.branches.some(({ source }) => source.includes("\n"));
  if (isElsewhere || end - start > MAX_VALUE_LENGTH) return undefined;
  const value = text.slice(start, end).trim();
  return value.includes("\n") ? undefined : value;
}

/** A branch that is one field, as in `{{ if .Values.shared }}` with `namespace: shared` below it, whether it ran or not. */
function mayWriteName({ block }: PrintedPart): boolean {
  return (block?.branches ?? []).some(({ source }) => {
    const [, body = "", ...more] = source.trim().split("\n", 3);
    return more.length === 0 && NAME_FIELD.test(body);
  });
}

/** The text from the key of the field that a part is in, to the end of the part. The key may be on the line above. */
function fieldUpTo(text: string, { start, end }: PrintedPart): string {
  const lines = text
    .slice(Math.max(0, start - MAX_VALUE_LENGTH), end)
    .trimEnd()
    .split("\n");
  return lines.slice(lines.at(-1)?.includes(":") ? -1 : -2).join("\n");
}
