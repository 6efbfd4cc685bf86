// The parts of a file that a reader may depend on, so that an edit to one function leaves alone what read another.
import type { SourceFile } from "../../model/index.js";
import { outlineOf, type Chunk } from "./outline.js";

/** All that it imports and declares, in order. */
export function namesOf(file: SourceFile): string {
  const { packageName, imports, chunks } = outlineOf(file);
  const imported = imports.map(({ alias, path }) => `${alias} ${path}`);
  const declared = chunks.map(({ id, names }) => `${id} ${names.join()}`);
  return [packageName, ...imported, ...declared].join("\n");
}

export function importPathNamed(file: SourceFile, name: string): string | undefined {
  return outlineOf(file).importsByName.get(name)?.path;
}

export function chunksDeclaring(file: SourceFile, name: string): string[] | undefined {
  return outlineOf(file)
    .declared.get(name)
    ?.map(({ id }) => id);
}

/** The functions that hold one of the markers. */
export function chunksMentioning(file: SourceFile, markers: readonly (string | RegExp)[]): string[] {
  const isMarked = (chunk: Chunk) => markers.some((marker) => holds(textIn(file, chunk), marker));
  return outlineOf(file).chunks.flatMap((chunk) => (chunk.keyword === "func" && isMarked(chunk) ? [chunk.id] : []));
}

export function hasChunk(file: SourceFile, id: string): boolean {
  return outlineOf(file).byId.has(id);
}

export function textOf(file: SourceFile, id: string): string {
  return textIn(file, outlineOf(file).byId.get(id));
}

export function headerOf(file: SourceFile, id: string): string {
  return textIn(file, outlineOf(file).byId.get(id)?.header);
}

export function lineOf(file: SourceFile, id: string): number {
  return file.lineAt(outlineOf(file).byId.get(id)?.start ?? 0);
}

export function holds(text: string, marker: string | RegExp): boolean {
  return typeof marker === "string" ? text.includes(marker) : marker.test(text);
}

function textIn({ text }: SourceFile, chunk: Chunk | undefined): string {
  return chunk ? text.slice(chunk.start, chunk.end) : "";
}
