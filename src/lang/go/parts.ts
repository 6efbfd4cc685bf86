// The parts of a file that a reader may depend on, so that an edit to one function leaves alone what read another.
import type { SourceFile } from "../../model/index.js";
import { outlineOf, type Chunk } from "./outline.js";

/** What it imports and declares, in order. While that stays the same, a position means the same declaration. */
export function namesOf(file: SourceFile): string {
  const { packageName, imports, chunks } = outlineOf(file);
  const imported = imports.map(({ alias, path }) => `${alias} ${path}`);
  const declared = chunks.map(({ keyword, receiver, names }) => `${keyword} ${receiver} ${names.join()}`);
  return [packageName, ...imported, ...declared].join("\n");
}

/** One declaration, and where it stands. */
export function codeOf(file: SourceFile, position: number): { line: number; text: string } | undefined {
  const chunk = outlineOf(file).chunks[position];
  return chunk && { line: file.lineAt(chunk.start), text: textOf(file, chunk) };
}

export function headerOf(file: SourceFile, position: number): string | undefined {
  const header = outlineOf(file).chunks[position]?.header;
  return header && textOf(file, header);
}

/** The positions of the functions that hold one of the markers. */
export function chunksMentioning(file: SourceFile, markers: readonly (string | RegExp)[]): number[] {
  return outlineOf(file)
    .chunks.filter((chunk) => chunk.keyword === "func" && markers.some((marker) => holds(textOf(file, chunk), marker)))
    .map(({ position }) => position);
}

export function holds(text: string, marker: string | RegExp): boolean {
  return typeof marker === "string" ? text.includes(marker) : marker.test(text);
}

function textOf({ text }: SourceFile, { start, end }: Chunk): string {
  return text.slice(start, end);
}
