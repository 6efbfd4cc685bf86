// Gets the shell scripts out of each kind of file that holds them.
import { dockerStages } from "../../../lang/dockerfile/index.js";
import { justRecipes } from "../../../lang/just/index.js";
import { Makefile, type MakeOptions } from "../../../lang/make/index.js";
import { SCRIPT_LIMITS } from "../../../lang/shell/limits.js";
import { execForm, snippetAt, wholeFile, type Script } from "../../../lang/shell/snippet.js";
import { SCRIPT_ARGUMENTS } from "../../../lang/shell/unknown.js";
import { Budget, withinLimits, type PruneSite, type Scan, type SourceFile } from "../../../model/index.js";
import { isKubectlImage } from "../kubectl.js";
import { hostOf } from "../script-files.js";
import { distinctSites, evaluateSites, type ScriptVariants, type SiteEvaluation } from "../shell-sites.js";
import { isLeftForCaller } from "./caller-variables.js";

/** Searching text costs far less than expanding it. */
const SEARCH_DISCOUNT = 10;

export async function sitesIn(scan: Scan, entries: readonly SourceFile[]): Promise<PruneSite[]> {
  const results = [];
  for (const file of entries) results.push(await evaluateFile(scan, file, entries));

  // On its own, an included file lacks the variables that its includer sets.
  const byPath = new Map(results.map((result) => [result.path, result]));
  const included = new Set(
    results.flatMap(({ path, sources }) => [...sources].filter((source) => !byPath.get(source)?.sources.has(path))),
  );
  return distinctSites(
    results.flatMap(({ path, evaluations }) =>
      included.has(path) ? evaluations.map((each) => ({ ...each, outOfContext: true })) : evaluations,
    ),
  );
}

async function evaluateFile(scan: Scan, file: SourceFile, entries: readonly SourceFile[]) {
  const budget = new Budget(SCRIPT_LIMITS);
  const sources = new Set([file.path]);
  const evaluations: SiteEvaluation[] = [];
  const isGivenByCaller = (name: string) => {
    const included = [...sources].flatMap((path) => scan.tree.files.get(path) ?? []);
    const files = [...new Set([...included, ...entries.filter((entry) => hostOf(entry) === hostOf(file))])];
    for (const { text } of files) budget.spendOnText(text.length / SEARCH_DISCOUNT);
    return isLeftForCaller(scan, files, name);
  };
  const scripts = await scriptsOf(scan, file, { budget, included: sources, isGivenByCaller });
  withinLimits(scan, file.path, () => {
    for (const variants of scripts) evaluations.push(...evaluateSites(scan, variants, { budget, sources }));
  });
  return { path: file.path, evaluations, sources };
}

async function scriptsOf(scan: Scan, file: SourceFile, options: MakeOptions): Promise<Iterable<ScriptVariants>> {
  const { budget, isGivenByCaller } = options;
  switch (hostOf(file)) {
    case "make":
      return variantsOfEach(new Makefile(scan, file, options).recipes());
    case "just":
      return variantsOfEach(justRecipes(file, budget, isGivenByCaller));
    case "docker":
      return variantsOfEach(dockerScripts(file, budget));
    case "yaml":
      return (await import("./yaml.js")).yamlScripts(scan, file, budget);
    default:
      return [[[wholeFile(file)]]];
  }
}

function* variantsOfEach(recipes: Iterable<readonly Script[]>): Iterable<ScriptVariants> {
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
