import { perFile, type BudgetPool, type Location, type Scan } from "../../model/index.js";
import { builtinsOf, type RenderContext } from "./builtins.js";
import { chartsOf, pathIn, type Chart } from "./chart.js";
import { asTemplateError, TemplateError, type Cause } from "./errors.js";
import { InputLog, type Input } from "./inputs.js";
import { Evaluator } from "./template/evaluator.js";
import { parseTemplate } from "./template/parser.js";
import type { Define, Template } from "./template/syntax.js";
import type { TracedText } from "./traced-text.js";
import { Dict } from "./value.js";
import { planRelease, type Release, type ChartInstance, type ValueSetting } from "./values.js";

/** An answer about the cluster, in place of the one that we usually assume. */
export interface Answer {
  readonly question: string;
  readonly holds: boolean;
}

/** One departure from a chart's defaults. */
export type Setting = ValueSetting | Answer;

/** A file that gave no output. */
export interface Failure {
  readonly path: string;
  readonly cause: Cause;
  readonly message: string;
  /** Where it stopped, which may be in a helper. */
  readonly at: Location;
  /** What the tests on the way there depended on, innermost first. */
  readonly guardedBy: readonly Input[];
}

/** What `helm template` would print for one set of values, and how it came about. */
export interface Render {
  readonly settings: readonly Setting[];
  /** The chart and its enabled subcharts. */
  readonly instances: readonly ChartInstance[];
  readonly missing: Release["missing"];
  readonly toggles: Release["toggles"];
  readonly outputs: readonly { readonly path: string; readonly text: TracedText }[];
  readonly failures: readonly Failure[];
  readonly defines: ReadonlyMap<string, Define>;
  readonly inputs: InputLog;
}

interface TemplateFile {
  readonly path: string;
  /** Helm's name for it, such as `parent/charts/child/templates/service.yaml`. */
  readonly name: string;
  /** Absent for a file that only defines. */
  readonly data?: Dict;
}

const parseFile = perFile((file): Template | TemplateError => {
  try {
    return parseTemplate(file.text, file.path);
  } catch (error) {
    return asTemplateError(error);
  }
});

/**
 * Renders a chart. Unlike Helm it goes on after a file fails, so that one file hides nothing in another.
 * @param knownFailures Templates not to run again.
 */
export function renderChart(
  scan: Scan,
  chart: Chart,
  settings: readonly Setting[],
  budgets: BudgetPool,
  knownFailures: readonly Failure[] = [],
): Render {
  const answers = settings.filter((setting) => "question" in setting);
  const budget = budgets.next();
  const inputs = new InputLog(budget, new Map(answers.map(({ question, holds }) => [question, holds])));
  const context: RenderContext = { tree: scan.tree, inputs, budget };
  const defines = new Map<string, Define>();
  const outputs: Render["outputs"][number][] = [];
  const failures = [...knownFailures];
  const omit = new Set(knownFailures.map(({ path }) => path));

  function attempt<T>(path: string, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      const { cause, message, at = { path, line: 1 } } = asTemplateError(error);
      failures.push({ path, cause, message, at, guardedBy: inputs.enclosing.toReversed().flat() });
      return undefined;
    }
  }

  const { release, files = [] } =
    attempt(pathIn(chart.folder, "Chart.yaml"), () => {
      const values = settings.filter((setting) => "path" in setting);
      const release = planRelease(chart, values, chartsOf(scan), budget);
      return { release, files: templateFiles(release.root, context) };
    }) ?? {};

  const parsed = files.flatMap((file) => {
    const template = attempt(file.path, () => loadTemplate(scan, file, defines));
    return template ? { ...file, template } : [];
  });
  for (const { path, data, template } of parsed) {
    if (!data || omit.has(path)) continue;
    context.budget = budgets.next();
    const evaluator = new Evaluator(defines, inputs, context.budget);
    const text = attempt(path, () => evaluator.render(template.body, data));
    // The notes can refuse an install, but they are no manifest.
    if (text && !path.endsWith("/NOTES.txt")) outputs.push({ path, text });
  }

  const { missing = [], toggles = [] } = release ?? {};
  return {
    settings,
    instances: release ? instancesIn(release.root) : [],
    missing,
    toggles,
    outputs,
    failures,
    defines,
    inputs,
  };
}

/** Parses a file and adds what it defines. The file is itself a template that others can include. */
function loadTemplate(scan: Scan, { path, name }: TemplateFile, defines: Map<string, Define>): Template {
  const file = scan.tree.files.get(path);
  if (!file || file.problem) throw new TemplateError("unreadable", file?.problem?.reason ?? "is not a text file");
  const template = parseFile(file);
  if (template instanceof TemplateError) throw template;
  defines.set(name, { body: template.body, source: file.text });
  for (const [name, define] of template.defines)
    if (define.body.length > 0 || !defines.has(name)) defines.set(name, define);
  return template;
}

/** In Helm's order, deepest first, so that a parent's definition replaces its subchart's. */
function templateFiles(root: ChartInstance, context: RenderContext): TemplateFile[] {
  const files: TemplateFile[] = [];

  function visit(instance: ChartInstance, prefix: string): Dict {
    const builtins = builtinsOf(instance, instance === root, context);
    const subcharts = instance.subcharts.map((sub) => [sub.name, visit(sub, `${prefix}/charts/${sub.name}`)] as const);
    builtins.set("Subcharts", new Dict().fill(subcharts));
    for (const path of instance.chart.files.filter((path) => path.startsWith("templates/"))) {
      context.budget.spend(10);
      const name = `${prefix}/${path}`;
      const onlyDefines = instance.chart.isLibrary || /\/_[^/]*$/.test(path);
      const Template = Dict.of({ Name: name, BasePath: `${prefix}/templates` });
      const data = onlyDefines ? undefined : new Dict().fill(builtins).set("Template", Template);
      files.push({ path: pathIn(instance.chart.folder, path), name, data });
    }
    return builtins;
  }

  visit(root, root.name);
  const depth = ({ name }: TemplateFile) => name.split("/").length;
  return files.sort((a, b) => depth(b) - depth(a) || (a.name < b.name ? 1 : -1));
}

function instancesIn(instance: ChartInstance): ChartInstance[] {
  return [instance, ...instance.subcharts.flatMap(instancesIn)];
}
