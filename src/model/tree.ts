import { isDeepStrictEqual } from "node:util";
import { noteInput, wantsLayoutOf, withoutNoting, type Input } from "./inputs.js";
import type { SourceFile } from "./source-file.js";
import { TreeFiles } from "./tree-files.js";

/** Files that no front end reads. A list of what to leave out, since a script may have any name. */
const UNREAD_EXTENSIONS = new Set(
  [
    "md markdown mdx rst adoc html htm css scss less xml csv tsv po pot sum map snap golden log patch diff ipynb",
    "png jpg jpeg gif svg ico webp bmp tiff psd drawio excalidraw plantuml puml mp3 mp4 mov webm wav ogg cast",
    "pdf doc docx ppt pptx xls xlsx key pem crt der ttf otf eot woff woff2",
    "zip gz tgz bz2 xz zst tar 7z jar war whl deb rpm iso img bin dat exe dll so dylib a o class pyc wasm pb db sqlite",
    "c h cc cpp hpp cs java kt scala swift m py rb rs php lua sql proto tf vue svelte",
  ].flatMap((group) => group.split(" ")),
);

/** Folders of other people's code, which no rule judges. */
export const THIRD_PARTY = /(^|\/)(node_modules|vendor|\.git)\//;

/**
 * Whether a tree holds a file's content. Every source applies this one test, so that the CLI and the
 * App see the same files and the App downloads no others.
 */
export function isAnalysed(path: string): boolean {
  const extension = /[^/]\.([^./]+)$/.exec(path)?.[1]?.toLowerCase();
  return !UNREAD_EXTENSIONS.has(extension ?? "") && !THIRD_PARTY.test(path);
}

/** The files of a repository at one commit, or of a folder. Nothing outside it can be reached. */
export class Tree {
  readonly files: TreeFiles;
  /** What has been asked about its folders. With the paths of its files, that is all that is known of its layout. */
  readonly listings = new Map<string, Listing>();
  #allPaths?: readonly string[];
  #folders?: Map<string, string[]>;

  /**
   * @param files Those that pass `isAnalysed`. A symbolic link is a `SourceFile.unreadable`.
   * @param otherPaths The files that don't: they can be seen to exist, but not read. Front ends see them in listings.
   * @param submodules Their content is never read.
   */
  constructor(
    files: Iterable<SourceFile>,
    readonly otherPaths: readonly string[] = [],
    readonly submodules: readonly string[] = [],
  ) {
    // One order from every source, so that results don't depend on where the tree came from.
    const sorted = [...files].sort((a, b) => (a.path < b.path ? -1 : 1));
    this.files = new TreeFiles(sorted.map((file) => [file.path, file]));
  }

  /** The paths of the files directly in a folder, readable or not. The root is "". */
  list(folder: string): readonly string[] {
    return this.#listing("list", folder, () => this.#index.get(folder) ?? []);
  }

  /** Like `list`, with the files in all folders below it. */
  listBelow(folder: string): readonly string[] {
    const isBelow = (path: string) => folder === "" || path.startsWith(`${folder}/`);
    return this.#listing("listBelow", folder, () => this.#paths.filter(isBelow));
  }

  isFolder(path: string): boolean {
    return this.#listing("isFolder", path, () => this.#index.has(path));
  }

  #listing<T>(question: Listing["question"], path: string, answer: () => T): T {
    const key = `${question} ${path}`;
    const listing = this.listings.get(key) ?? new Listing(question, path, answer());
    this.listings.set(key, listing);
    if (wantsLayoutOf(path)) noteInput(listing);
    return listing.answer as T;
  }

  /** This tree with some files replaced or added. */
  with(files: Iterable<SourceFile>): Tree {
    const merged = new Map(this.files);
    for (const file of files) merged.set(file.path, file);
    return new Tree(merged.values(), this.otherPaths, this.submodules);
  }

  get #paths(): readonly string[] {
    return (this.#allPaths ??= [...withoutNoting(() => this.files.keys()), ...this.otherPaths.toSorted()]);
  }

  get #index(): Map<string, string[]> {
    if (this.#folders) return this.#folders;
    const folders = new Map<string, string[]>([["", []]]);
    for (const path of this.#paths) {
      if (THIRD_PARTY.test(path)) continue;
      const home = folderOf(path);
      for (let folder = home; !folders.has(folder); folder = folderOf(folder)) folders.set(folder, []);
      folders.get(home)?.push(path);
    }
    return (this.#folders = folders);
  }
}

export class Listing implements Input {
  constructor(
    readonly question: "list" | "listBelow" | "isFolder",
    readonly path: string,
    readonly answer: unknown,
  ) {}

  holdsIn({ tree }: { readonly tree: Tree }): boolean {
    return isDeepStrictEqual(tree[this.question](this.path), this.answer);
  }
}

export const SYMLINK_REASON = "is a symbolic link, which is never followed";

/** The folder that holds a path. The root is "". */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** What follows the last slash of a path. */
export function fileNameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Resolves a relative path against a folder of the tree. Undefined if it is absolute or leaves the tree. */
export function resolvePath(folder: string, relative: string): string | undefined {
  if (relative.startsWith("/")) return undefined;
  const parts: string[] = [];
  for (const part of `${folder}/${relative}`.split("/")) {
    if (part === "..") {
      if (parts.pop() === undefined) return undefined;
    } else if (part !== "" && part !== ".") {
      parts.push(part);
    }
  }
  return parts.join("/");
}
