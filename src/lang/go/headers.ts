// The first lines of declarations, found without splitting their files. A comment may pass for one.
import type { Content } from "../../model/index.js";
import type { GoFile } from "./file.js";
import type { GoFunction } from "./function.js";
import { FUNC_HEADER_AFTER_KEYWORD } from "./outline.js";

interface WrittenHeader {
  readonly name: string;
  /** The name of its receiver's type. */
  readonly receiver: string | undefined;
  /** The text between the parentheses. Absent if that holds more than names and plain types. */
  readonly parameters: string | undefined;
}

export interface Header extends WrittenHeader {
  readonly file: GoFile;
}

const PLAIN_PARAMETERS = String.raw`(?<=\()((?:[\w\s,.*]|\[[\w.*]*\]|\{\}){0,1000})\)`;
/** Not the end of a longer name. It starts with a literal, since a search for one is many times faster. */
const KEYWORD = String.raw`func(?<![\w\u0080-\uffff]func)`;
/** It takes only the keyword, so that a match in a comment can't swallow the real one below it. */
const HEADER = new RegExp(`${KEYWORD}(?=${FUNC_HEADER_AFTER_KEYWORD}(?:${PLAIN_PARAMETERS})?)`, "g");

/** A type, variable or constant that stands in no group. */
const SPEC = /\n(?:type|var|const) (\w+)/g;

function firstLinesIn({ text }: Content): { headers: WrittenHeader[]; specs: string[] } {
  const headers = [...text.matchAll(HEADER)];
  return {
    headers: headers.map((match) => ({ name: match[2] ?? "", receiver: match[1], parameters: match[3] })),
    specs: [...text.matchAll(SPEC)].map((match) => match[1] ?? ""),
  };
}

export function headersOf(file: GoFile): Header[] {
  const { headers } = file.source.summary(firstLinesIn);
  return headers.map(({ name, receiver, parameters }) => ({ name, receiver, parameters, file }));
}

export function specNamesOf(file: GoFile): readonly string[] {
  return file.source.summary(firstLinesIn).specs;
}

export function takes({ parameters }: Header, argumentCount: number): boolean {
  if (parameters === undefined) return true;
  const count = parameters.match(/[^,\s][^,]*/g)?.length ?? 0;
  return parameters.includes("...") ? argumentCount >= count - 1 : argumentCount === count;
}

export function takesContext({ parameters = "" }: Header): boolean {
  return /^\s*(\w+ )?context\.Context\b/.test(parameters);
}

export function functionWith({ file, receiver, name }: Header): GoFunction | undefined {
  const declaration = file.lookUp(receiver ? `${receiver}.${name}` : name);
  return declaration?.kind === "func" ? declaration : undefined;
}
