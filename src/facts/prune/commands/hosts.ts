// Gets the shell scripts out of each kind of file that holds them.
import { dockerStages } from "../../../lang/dockerfile/index.js";
import { justRecipes } from "../../../lang/just/index.js";
import { Makefile } from "../../../lang/make/index.js";
import { SCRIPT_LIMITS } from "../../../lang/shell/limits.js";
import { execForm, snippetAt, wholeFile, type Script } from "../../../lang/shell/snippet.js";
import { SCRIPT_ARGUMENTS } from "../../../lang/shell/unknown.js";
import { Budget, withinLimits, type PruneSite, type Scan, type SourceFile } from "../../../model/index.js";
import { isKubectlImage } from "../kubectl.js";
import { distinctSites, evaluateSites, type Renderings, type SiteEvaluation } from "../shell-sites.js";
import { hostOf } from "./index.js";

export async function sitesIn(scan: Scan, entries: readonly SourceFile[]): Promise<PruneSite[]> {
  const readings = [];
  for (const file of entries) readings.push(await read(scan, file));

  // On its own, an included file lacks the variables that its includer sets.
  const byPath = new Map(readings.map((reading) => [reading.path, reading]));
  const included = new Set(
    readings.flatMap(({ path, sources }) => [...sources].filter((source) => !byPath.get(source)?.sources.has(path))),
  );
  return distinctSites(
    readings.flatMap(({ path, seen }) =>
      included.has(path) ? seen.map((each) => ({ ...each, outOfContext: true })) : seen,
    ),
  );
}

async function read(scan: Scan, file: SourceFile) {
  const budget = new Budget(SCRIPT_LIMITS);
  const sources = new Set([file.path]);
  const seen: SiteEvaluation[] = [];
  const scripts = await scriptsOf(scan, file, budget, sources);
  withinLimits(scan, file.path, () => {
    for (const renderings of scripts) seen.push(...evaluateSites(scan, renderings, { budget, sources }));
  });
  return { path: file.path, seen, sources };
}

async function scriptsOf(
  scan: Scan,
  file: SourceFile,
  budget: Budget,
  sources: Set<string>,
): Promise<Iterable<Renderings>> {
  switch (hostOf(file)) {
    case "make":
      return eachAlone(new Makefile(scan, file, budget, sources).recipes());
    case "just":
      return eachAlone(justRecipes(file, budget));
    case "docker":
      return eachAlone(dockerScripts(file, budget));
    case "yaml":
      return (await import("./yaml.js")).yamlScripts(scan, file, budget);
    default:
      return [[[wholeFile(file)]]];
  }
}

function* eachAlone(recipes: Iterable<readonly Script[]>): Iterable<Renderings> {
  for (const expansions of recipes) yield expansions.map((script) => [script]);
}

function* dockerScripts(file: SourceFile, budget: Budget): Iterable<Script[]> {
  const { path } = file;
  for (const { image, runs, environment, entrypoint, command = [], isBase } of dockerStages(file, budget)) {
    for (const run of runs) yield [run];
    const words = [...(entrypoint ?? []), ...command];
    const line = words[0]?.lineAt(0);
    if (line === undefined || isBase) continue;
    if (!entrypoint && isKubectlImage(image) && words[0]?.text !== "sh")
      words.unshift(snippetAt("kubectl", { path, line }));
    // An entrypoint that names no manifests is completed by whoever starts the image.
    if (!words.some(({ text }) => /(^|\s)(-R?[fk]|--filename|--kustomize)/.test(text)))
      words.push(snippetAt(SCRIPT_ARGUMENTS, { path, line }));
    yield [{ ...execForm(path, words), environment, folders: [] }];
  }
}
