import { ts } from "ts-morph";
import { folderOf, perScan, remember, resolvePath, type Scan, type Tree } from "../../model/index.js";
import { sourcesOfPackage } from "./workspaces.js";

const OPTIONS: ts.CompilerOptions = {
  module: ts.ModuleKind.ESNext,
  // The most lenient mode: it takes what any of the others would.
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  allowJs: true,
  resolveJsonModule: true,
};

/**
 * Finds the file of the repository that an import names. The compiler's own resolver sees the tree and nothing
 * else.
 */
export const resolverOf = perScan((scan: Scan) => {
  const host = hostOf(scan.tree);
  const optionsByFolder = new Map<string, ts.CompilerOptions>();
  const resolved = new Map<string, string | undefined>();

  function optionsIn(folder: string): ts.CompilerOptions {
    let options = optionsByFolder.get(folder);
    if (!options) {
      const config = ["tsconfig.json", "jsconfig.json"].map((name) => rooted(folder, name)).find(host.fileExists);
      const inherited = folder === "" ? OPTIONS : optionsIn(folderOf(folder));
      const own = config === undefined ? {} : readAliases(config);
      options = own.paths || own.baseUrl ? { ...OPTIONS, ...own } : inherited;
      optionsByFolder.set(folder, options);
    }
    return options;
  }

  function readAliases(config: string): ts.CompilerOptions {
    try {
      return aliasesOf(config, host);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      scan.skipPastLimit(config.slice(1), "is nested too deeply to parse");
      return {};
    }
  }

  function resolveFile(specifier: string, folder: string): string | undefined {
    const { resolvedModule } = ts.resolveModuleName(specifier, rooted(folder, "index.ts"), optionsIn(folder), host);
    const path = resolvedModule?.resolvedFileName.slice(1);
    // A declaration file has no bodies. The script beside it does.
    const script = path?.replace(/\.d\.([cm]?)ts$/, ".$1js");
    return script !== undefined && scan.tree.files.has(script) ? script : path;
  }

  function resolve(specifier: string, folder: string): string | undefined {
    const direct = resolveFile(specifier, folder);
    if (direct !== undefined || specifier.startsWith(".")) return direct;
    for (const source of sourcesOfPackage(scan, specifier)) {
      const path = resolveFile(`./${source}`, "");
      if (path !== undefined) return path;
    }
    return undefined;
  }

  return (specifier: string, from: string): string | undefined => {
    const key = `${folderOf(from)}\0${specifier}`;
    return remember(resolved, key, () => resolve(specifier, folderOf(from)));
  };
});

function rooted(folder: string, name: string): string {
  return `/${resolvePath(folder, name)}`;
}

function hostOf(tree: Tree) {
  return {
    useCaseSensitiveFileNames: true,
    getCurrentDirectory: () => "/",
    fileExists: (path: string) => tree.files.has(path.slice(1)),
    readFile: (path: string) => tree.files.get(path.slice(1))?.text,
    readDirectory: () => [],
  };
}

/** The `paths` and `baseUrl` of a tsconfig and those that it extends. */
function aliasesOf(path: string, host: ts.ParseConfigHost): ts.CompilerOptions {
  const source = ts.parseJsonText(path, host.readFile(path) ?? "");
  const folder = folderOf(path) || "/";
  const { paths, baseUrl, pathsBasePath } = ts.parseJsonSourceFileConfigFileContent(
    source,
    host,
    folder,
    {},
    path,
    [],
    [],
    new Map(),
  ).options;
  const valid = Object.entries(paths ?? {}).filter(
    ([, targets]) => Array.isArray(targets) && targets.every((target) => typeof target === "string"),
  );
  return { paths: paths && Object.fromEntries(valid), baseUrl, pathsBasePath };
}
