// Splits a file into its top-level declarations without parsing, so that only those reached are parsed.
import { fileNameOf, folderOf, perFile, type Content } from "../../model/index.js";

export interface Chunk {
  readonly keyword: "func" | "type" | "var" | "const" | "import";
  /** Tells it from the file's other chunks, and stays the same when they come and go. */
  readonly id: string;
  /** Offsets into the file's text. */
  readonly start: number;
  readonly end: number;
  /** What it declares. For a group this may hold too many: parsing tells. */
  readonly names: readonly string[];
  /** The name of a method's receiver type. */
  readonly receiver?: string;
  /** A function's first line without the brace that ends it. */
  readonly header?: Chunk;
}

export interface Import {
  readonly path: string;
  /** Also `.` and `_`. */
  readonly alias?: string;
  readonly offset: number;
}

export interface Outline {
  readonly packageName: string;
  readonly imports: readonly Import[];
  /** By their aliases, and by the names that their paths suggest. */
  readonly importsByName: ReadonlyMap<string, Import>;
  readonly chunks: readonly Chunk[];
  readonly byId: ReadonlyMap<string, Chunk>;
  /** By name, and methods as `Type.Name`. */
  readonly declared: ReadonlyMap<string, readonly Chunk[]>;
}

const NAME = String.raw`[\w\u0080-\uffff]+`;
const KEYWORD = /(?:func|type|var|const|import|package)\b/y;
/** Its groups are the receiver's type and the name. It ends with the bracket after that. */
export const FUNC_HEADER_AFTER_KEYWORD = String.raw`\s*(?:\(\s*(?:${NAME}\s+|${NAME}(?=\*))?(?:\*\s*)?(${NAME})(?:\[[^\]]{0,200}\])?[\s,]*\)\s*)?(${NAME})\s*[[(]`;
const FUNC_HEADER = new RegExp(`func${FUNC_HEADER_AFTER_KEYWORD}`, "y");
const NAME_LIST = String.raw`${NAME}(?:\s*,\s*${NAME})*`;
const SINGLE_SPEC = new RegExp(String.raw`^\w+\s+(${NAME_LIST})`);
const GROUPED_SPEC = new RegExp(String.raw`[(;\n][ \t]*(${NAME_LIST})`, "g");
const COMMENT_OR_IMPORT = new RegExp(
  String.raw`//.*|/\*[^]*?(?:\*/|$)|(?:(?<![\w.])(?!import\b)(${NAME}|\.)[ \t]*)?["\x60]([^"\x60\n]*)["\x60]`,
  "g",
);

export const outlineOf = perFile((file): Outline => {
  const { text } = file;
  let packageName = "";
  const byId = new Map<string, Chunk>();
  const idCounts = new Map<string, number>();
  const declared = new Map<string, Chunk[]>();
  for (const { keyword, start, end } of split(text)) {
    if (keyword === "package") packageName ||= namesIn(text.slice(start, end))[0] ?? "";
    else {
      const chunk = describe(text, keyword as Chunk["keyword"], start, end, idCounts);
      byId.set(chunk.id, chunk);
    }
  }
  const chunks = [...byId.values()];
  for (const chunk of chunks) {
    for (const name of chunk.names) {
      const key = chunk.receiver ? `${chunk.receiver}.${name}` : name;
      const namesakes = declared.get(key);
      if (namesakes) namesakes.push(chunk);
      else declared.set(key, [chunk]);
    }
  }
  const imports = chunks
    .filter(({ keyword }) => keyword === "import")
    .flatMap(({ start, end }) => importsIn(text, start, end));
  return { packageName, imports, importsByName: byName(imports), chunks, byId, declared };
});

/** An alias wins over the name that a path suggests, and an earlier path over a later one. */
function byName(imports: readonly Import[]): Map<string, Import> {
  const named = new Map<string, Import>();
  for (const each of imports) {
    if (each.alias) named.set(each.alias, each);
    else for (const name of likelyNames(each.path)) if (!named.has(name)) named.set(name, each);
  }
  return named;
}

/** Imports come before all other declarations, so these can be had without splitting the rest. */
export function importPathsIn({ text }: Content): string[] {
  const code = text.slice(Math.max(0, text.search(/^package\s/m)));
  const header = code.slice(0, /\n(func|type|var|const)\b/.exec(code)?.index);
  return importsIn(header, 0, header.length).map(({ path }) => path);
}

/** The names that a package may have: `v1` or `core` for core/v1, `yaml` for yaml.v3. */
function likelyNames(importPath: string): string[] {
  const last = fileNameOf(importPath);
  const name = /^v\d+$/.test(last) ? fileNameOf(folderOf(importPath)) : last;
  return [last, name.replace(/^go-|[-.]go$|\.v\d+$|-/g, "")];
}

/** @param idCounts How many earlier chunks start with each name, as several `init` functions do. */
function describe(
  text: string,
  keyword: Chunk["keyword"],
  start: number,
  end: number,
  idCounts: Map<string, number>,
): Chunk {
  const idOf = (name: string) => {
    const count = idCounts.get(name) ?? 0;
    idCounts.set(name, count + 1);
    return count === 0 ? name : `${name} ${count}`;
  };
  if (keyword !== "func") {
    const names = keyword === "import" ? [] : namesIn(text.slice(start, end));
    return { keyword, id: idOf(`${keyword}:${names[0]}`), start, end, names, receiver: undefined, header: undefined };
  }
  const [, receiver, name] = matchAt(FUNC_HEADER, text, start) ?? [];
  const id = idOf(`${receiver}.${name}`);
  const names = name ? [name] : [];
  const brace = text.indexOf("\n", start) - 1;
  const hasHeader = brace < end && text[brace] === "{";
  const header = hasHeader ? { keyword, id, start, end: brace, names, receiver, header: undefined } : undefined;
  return { keyword, id, start, end, names, receiver, header };
}

function namesIn(declaration: string): string[] {
  const single = SINGLE_SPEC.exec(declaration);
  const lists = single ? single[1] : Array.from(declaration.matchAll(GROUPED_SPEC), (match) => match[1]).join();
  return lists ? [...new Set(lists.split(/\s*,\s*/))] : [];
}

function importsIn(text: string, start: number, end: number): Import[] {
  const imports: Import[] = [];
  for (const { 1: alias, 2: path, index } of text.slice(start, end).matchAll(COMMENT_OR_IMPORT)) {
    if (path) imports.push({ path, alias, offset: start + index });
  }
  return imports;
}

function matchAt(sticky: RegExp, text: string, offset: number): RegExpExecArray | null {
  sticky.lastIndex = offset;
  return sticky.exec(text);
}

/** Comments, strings and runes, whose content is not code; brackets; and the breaks before a keyword. */
const LANDMARK = /\/[/*]|["'`{}()]|[\n;][ \t]*(?=(?:func|type|var|const|import|package)\b)/g;

const NO_BRACKET = String.raw`[^"'\x60/{}()\n]+|\n(?!func)|"[^"\\\n]*"|//[^\n]*`;
/** Most of a body is code that leaves the depth as it is, and one match passes over much of that. */
const LEVEL_CODE = new RegExp(String.raw`(?:${NO_BRACKET}|\([^"'\x60/{}()\n]*\)){0,200}`, "y");

function split(text: string): { keyword: string; start: number; end: number }[] {
  const found: { keyword: string; start: number; end: number }[] = [];
  let depth = 0;
  /** Where the comments that end the text so far begin, and where the last of them ends. */
  let comments = { start: 0, end: 0 };
  const codeEnd = (offset: number): number => {
    const end = trimmedEnd(text, offset);
    return end <= comments.end ? comments.start : end;
  };
  const begin = (start: number): void => {
    const keyword = matchAt(KEYWORD, text, start)?.[0];
    if (!keyword) return;
    const isDeclaredFunc = keyword === "func" && matchAt(FUNC_HEADER, text, start) !== null;
    // A named function in the first column ends a declaration that lacks a bracket, so one fault hides no more.
    if (isDeclaredFunc && text[start - 1] === "\n") depth = 0;
    if (depth > 0 || (keyword === "func" && !isDeclaredFunc && text[codeEnd(start) - 1] === "=")) return;
    const previous = found.at(-1);
    if (previous) previous.end = codeEnd(start);
    found.push({ keyword, start, end: text.length });
  };

  begin(text.search(/\S|$/));
  for (LANDMARK.lastIndex = 0; LANDMARK.test(text);) {
    const after = LANDMARK.lastIndex;
    const mark = text[after - 1];
    if (mark === "{" || mark === "(") depth++;
    else if (mark === "}" || mark === ")") depth = Math.max(0, depth - 1);
    else if (mark === '"' || mark === "'") LANDMARK.lastIndex = quotedEnd(text, after, mark);
    else if (mark === "`") LANDMARK.lastIndex = endOf(text, "`", after);
    else if (mark === "/" || mark === "*") {
      const end = mark === "*" ? endOf(text, "*/", after) : endOf(text, "\n", after) - 1;
      if (depth === 0) comments = { start: codeEnd(after - 2), end };
      LANDMARK.lastIndex = end;
    } else begin(after);
    if (depth > 0) LANDMARK.lastIndex = endOfLevelCode(text, LANDMARK.lastIndex);
  }
  const last = found.at(-1);
  if (last) last.end = codeEnd(text.length);
  return found;
}

function endOfLevelCode(text: string, from: number): number {
  LEVEL_CODE.lastIndex = from;
  return LEVEL_CODE.test(text) ? LEVEL_CODE.lastIndex : from;
}

/** The offset after the next `closer`. The end of the text closes anything. */
function endOf(text: string, closer: string, from: number): number {
  const found = text.indexOf(closer, from);
  return (found === -1 ? text.length : found) + closer.length;
}

function quotedEnd(text: string, from: number, quote: string): number {
  let offset = from;
  while (offset < text.length && text[offset] !== "\n") {
    if (text[offset] === quote) return offset + 1;
    offset += text[offset] === "\\" ? 2 : 1;
  }
  return offset;
}

function trimmedEnd(text: string, offset: number): number {
  let end = offset;
  while (end > 0 && text.charCodeAt(end - 1) <= 32) end--;
  return end;
}
