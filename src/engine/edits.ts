import { SourceFile } from "../model/index.js";
import type { Edit, Encoding, Fix, Tree } from "../model/index.js";

/** The edited files, in their own encoding and line ends. The edits must not overlap. */
export function applyEdits(tree: Tree, edits: readonly Edit[]): SourceFile[] {
  return [...new Set(edits.map((edit) => edit.path))].map((path) => {
    const file = tree.files.get(path);
    if (!file) throw new Error(`a fix edits ${path}, which does not exist`);
    const own = edits.filter((edit) => edit.path === path);
    return SourceFile.of(path, encode(editBytes(file.bytes, own), file.encoding));
  });
}

/** Splits items into rounds whose fixes can be applied together, earlier items first. */
export function compatibleRounds<T extends { readonly fix: Fix }>(items: readonly T[]): T[][] {
  const rounds: { members: T[]; taken: Set<string> }[] = [];
  for (const item of items) {
    const lines = item.fix.edits.flatMap(({ path, line, endLine }) =>
      Array.from({ length: endLine - line + 1 }, (_, index) => `${line + index}:${path}`),
    );
    let round = rounds.find(({ taken }) => !lines.some((line) => taken.has(line)));
    if (!round) {
      round = { members: [], taken: new Set() };
      rounds.push(round);
    }
    round.members.push(item);
    for (const line of lines) round.taken.add(line);
  }
  return rounds.map((round) => round.members);
}

function editBytes(utf8: Buffer, edits: readonly Edit[]): Buffer {
  // Latin-1 maps bytes one to one, so untouched lines survive even if they are not valid UTF-8.
  const lines = utf8.toString("latin1").split(/(?<=\n)/);
  for (const { line, endLine, lines: replacement } of [...edits].sort((a, b) => b.line - a.line)) {
    const lastEnd = lineEnd(lines[endLine - 1]);
    const end = lastEnd || lineEnd(lines[0]) || "\n";
    const text = replacement.length === 0 ? "" : replacement.join(end) + lastEnd;
    lines.splice(line - 1, endLine - line + 1, Buffer.from(text).toString("latin1"));
  }
  return Buffer.from(lines.join(""), "latin1");
}

function lineEnd(line = ""): string {
  return line.endsWith("\r\n") ? "\r\n" : line.endsWith("\n") ? "\n" : "";
}

function encode(utf8: Buffer, encoding: Encoding): Buffer {
  if (encoding === "utf8") return utf8;
  if (encoding === "utf8-bom") return Buffer.concat([Buffer.from("\uFEFF"), utf8]);
  const littleEndian = Buffer.from(`\uFEFF${utf8.toString()}`, "utf16le");
  return encoding === "utf16le" ? littleEndian : littleEndian.swap16();
}
