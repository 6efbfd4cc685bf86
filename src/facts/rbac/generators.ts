// Finds where a build file runs controller-gen to write a role.
import { dockerStages } from "../../lang/dockerfile/index.js";
import { isGoSource } from "../../lang/go/index.js";
import { justRecipes } from "../../lang/just/index.js";
import { Makefile } from "../../lang/make/index.js";
import type { ShellCommand } from "../../lang/shell/command.js";
import { followScript } from "../../lang/shell/index.js";
import { SCRIPT_LIMITS } from "../../lang/shell/limits.js";
import { treePaths } from "../../lang/shell/paths.js";
import { snippetAt, wholeFile, type Script } from "../../lang/shell/snippet.js";
import { isKnown, unknown } from "../../lang/shell/unknown.js";
import { parseYamlFile } from "../../lang/yaml/index.js";
import {
  Budget,
  fileNameOf,
  folderOf,
  PastLimit,
  scalarsIn,
  type Location,
  type Scan,
  type SourceFile,
} from "../../model/index.js";
import { isInstalled } from "../installs/scope.js";
import { hostNamed } from "../prune/script-files.js";

export interface Generator {
  readonly at: Location;
  readonly roleName: string;
  /** The file that it writes. */
  readonly output: string;
  /** The folders, or else the import paths, that it loads. One that ends in `...` takes in all below it. */
  readonly paths: readonly string[];
}

const MARKER = "roleName=";
const TASKFILE = /^taskfile[^/]*\.ya?ml$/i;
const OUTPUT_RULES = [/^output:rbac:(.*)/, /^output:((?:dir|artifacts|none|stdout)\b.*)/];

export function findGenerators(scan: Scan): Generator[] {
  const marked = scan.find(isBuildFile, [MARKER]);
  // A fragment lacks the variables of the Makefile that includes it.
  const hasFragment = marked.some(({ path }) => path.endsWith(".mk"));
  const includers = hasFragment ? scan.find((path) => path === "Makefile", ["include "]) : [];
  const sequences = [...new Set([...includers, ...marked])].flatMap((file) => commandsIn(scan, file));
  return sequences.flatMap((commands) => {
    const generators = commands.flatMap((command) => generatorOf(scan, command) ?? []);
    // A later command overwrites the role of an earlier one.
    return [...new Map(generators.map((generator) => [generator.output, generator])).values()];
  });
}

function isBuildFile(path: string): boolean {
  const host = hostNamed(path);
  return (
    isInstalled(path) && (host === "yaml" ? TASKFILE.test(fileNameOf(path)) : host !== undefined || isGoSource(path))
  );
}

/** One list for each recipe, stage or script. */
function commandsIn(scan: Scan, file: SourceFile): ShellCommand[][] {
  const budget = new Budget(SCRIPT_LIMITS);
  try {
    return scriptsIn(scan, file, budget).map((scripts) =>
      scripts
        .filter(({ text }) => text.includes(MARKER))
        .flatMap((script) => followScript(scan, script, { budget, marker: MARKER }).commands),
    );
  } catch (error) {
    if (!(error instanceof PastLimit)) throw error;
    scan.skip(file.path, `may run controller-gen, and ${error.message}`);
    return [];
  }
}

function scriptsIn(scan: Scan, file: SourceFile, budget: Budget): (readonly Script[])[] {
  const { path } = file;
  const inOwnFolder = (text: string, line: number) => ({
    ...snippetAt(text, { path, line }),
    folders: [folderOf(path)],
  });
  const isGivenByCaller = () => false;
  switch (hostNamed(path)) {
    case "make": {
      const makefile = new Makefile(scan, file, { budget, included: new Set([path]), isGivenByCaller });
      return [...makefile.recipesByRule(MARKER)].map((lines) => lines.flat());
    }
    case "just":
      return [...justRecipes(file, budget, isGivenByCaller)];
    case "docker":
      return dockerStages(file, budget).map(({ runs }) => runs);
    case "script":
      return [[wholeFile(file)]];
    case "yaml":
      return parseYamlFile(file)
        .documents.flatMap((document) => [...scalarsIn(document)])
        .map(({ text, line }) => [inOwnFolder(text.replace(/\{\{[^{}\n]*\}\}/g, unknown), line)]);
    default:
      return [...file.text.matchAll(/^\/\/go:generate (.*)/gm)].map(({ 1: text = "", index }) => [
        inOwnFolder(text, file.lineAt(index)),
      ]);
  }
}

/** A variable that the caller may override counts with its default. */
function generatorOf(scan: Scan, { lines, folders, frames: [at] }: ShellCommand): Generator | undefined {
  const generators = lines.flatMap((words) => folders.flatMap((folder) => (at && read(words, folder, at)) ?? []));
  return generators.find(({ output }) => scan.tree.files.has(output));
}

function read(words: readonly string[], folder: string, at: Location): Generator | undefined {
  const valuesOf = (option: RegExp) => words.flatMap((word) => option.exec(word.replaceAll('"', ""))?.[1] ?? []);
  const [roleName] = valuesOf(/^rbac:(?:.*,)?roleName=([^,]+)/);
  const [fileName = "role.yaml"] = valuesOf(/^rbac:(?:.*,)?fileName=([^,]+)/);
  const [rule = "dir=config/rbac"] = OUTPUT_RULES.flatMap(valuesOf);
  const outputFolder = /^(?:dir|artifacts:(?:.*,)?config)=([^,]+)/.exec(rule)?.[1];
  const [output] = outputFolder === undefined ? [] : treePaths(`${outputFolder}/${fileName}`, [folder]);

  const written = valuesOf(/^paths=(.*)/).flatMap((list) => list.split(/[{},;]/).filter(Boolean));
  const isImportPath = (path: string) => isKnown(path) && /^\w[\w-]*\.\w/.test(path);
  const paths = (written.length > 0 ? written : ["."]).map((path) =>
    isImportPath(path) ? [path] : treePaths(path, [folder]),
  );
  if (roleName === undefined || output === undefined || paths.some((each) => each.length === 0)) return undefined;
  return { at, roleName, output, paths: paths.flat() };
}
