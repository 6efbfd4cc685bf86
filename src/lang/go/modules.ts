import { answerTo, folderOf, perFile, remember, resolvePath, type Scan } from "../../model/index.js";

export interface Requirement {
  readonly version: string;
  readonly line: number;
}

/** The right side of a `replace`. Without a version, `path` is a folder. */
export interface Replacement {
  readonly path: string;
  readonly version?: string;
}

export interface GoModule {
  /** The path of its go.mod. */
  readonly file: string;
  readonly folder: string;
  /** The module path. */
  readonly path: string;
  readonly requires: ReadonlyMap<string, Requirement>;
  readonly replaces: ReadonlyMap<string, Replacement>;
}

const readModule = perFile((file): GoModule => {
  let path = "";
  const requires = new Map<string, Requirement>();
  const replaces = new Map<string, Replacement>();
  let group: string | undefined;
  file.text.split("\n").forEach((text, index) => {
    const words: string[] = text.replace(/\/\/.*/, "").match(/=>|[()]|[^\s()"`]+/g) ?? [];
    if (words.at(-1) === "(" || words[0] === ")") {
      group = words[0] === ")" ? undefined : words[0];
      return;
    }
    const [directive, name, ...rest] = group ? [group, ...words] : words;
    if (!name) return;
    const [target, version] = rest.slice(rest.indexOf("=>") + 1);
    if (directive === "module") path = name;
    if (directive === "require" && target) requires.set(name, { version: target, line: index + 1 });
    if (directive === "replace" && target) replaces.set(name, { path: target, version });
  });
  return { file: file.path, folder: folderOf(file.path), path, requires, replaces };
});

function moduleFilesIn({ tree }: Scan): string[] {
  return [...tree.files.keys()].filter((path) => path === "go.mod" || path.endsWith("/go.mod"));
}

function holdsGo({ tree }: Scan, folder: string): boolean {
  return tree.list(folder).some((path) => path.endsWith(".go"));
}

/** The modules of a repository, and where in it an import leads. */
export class Modules {
  readonly #byFolder = new Map<string, GoModule>();
  readonly #byPath = new Map<string, GoModule[]>();
  readonly #imports = new Map<GoModule | undefined, Map<string, string | undefined>>();

  constructor(readonly scan: Scan) {
    for (const file of answerTo(moduleFilesIn, scan, undefined).flatMap((path) => scan.tree.files.get(path) ?? [])) {
      const module = readModule(file);
      this.#byFolder.set(module.folder, module);
      const namesakes = this.#byPath.get(module.path);
      if (namesakes) namesakes.push(module);
      else this.#byPath.set(module.path, [module]);
    }
  }

  /** The module of the nearest go.mod at or above a folder. */
  of(folder: string): GoModule | undefined {
    return this.#byFolder.get(folder) ?? (folder === "" ? undefined : this.of(folderOf(folder)));
  }

  importPathOf(folder: string): string {
    const module = this.of(folder);
    if (!module) return folder;
    const inside = folder.slice(module.folder.length).replace(/^\//, "");
    return inside ? `${module.path}/${inside}` : module.path;
  }

  /** The folder that holds an imported package, if the repository has it. */
  folderOfImport(importPath: string, from: GoModule | undefined): string | undefined {
    const known = remember(this.#imports, from, () => new Map<string, string | undefined>());
    return remember(known, importPath, () => this.#resolve(importPath, from));
  }

  #resolve(importPath: string, from: GoModule | undefined): string | undefined {
    for (let prefix = importPath; prefix !== ""; prefix = folderOf(prefix)) {
      const inside = importPath.slice(prefix.length + 1);
      // Without a go.mod the tree may be part of a module, whose path we can only guess.
      const root = this.#rootOf(prefix, from) ?? (!from && inside.includes("/") ? "" : undefined);
      const folder = root === undefined ? undefined : resolvePath(root, inside);
      if (folder !== undefined && answerTo(holdsGo, this.scan, folder)) return folder;
    }
    return undefined;
  }

  #rootOf(modulePath: string, from: GoModule | undefined): string | undefined {
    if (from?.path === modulePath) return from.folder;
    const replacement = from?.replaces.get(modulePath);
    if (from && replacement && !replacement.version) return resolvePath(from.folder, replacement.path);
    return this.#byPath.get(modulePath)?.[0]?.folder;
  }
}
