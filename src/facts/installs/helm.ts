import { ChartRenderer, chartsOf, describeSetting, DocumentReader, pathIn, RELEASE } from "../../lang/helm/index.js";
import type { Chart, Render, RenderedDocument, RenderedYaml } from "../../lang/helm/index.js";
import { once, perScan, remember, textAt } from "../../model/index.js";
import type { RenderedInstall, Scan, SourceFile } from "../../model/index.js";
import { gapsOf, skipUnread } from "./helm-gaps.js";
import { objectsOf, unreadGap } from "./objects.js";
import type { ChartSwitches, InstallQuery } from "./query.js";
import { isInstalled } from "./scope.js";

/** In all renders of a chart together. The defaults are always judged. */
const MAX_OBJECTS = 50_000;
/** A hook of `helm test` or of an uninstall is not among what stays installed. */
const TRANSIENT_HOOK = /^(test(-success|-failure)?|(pre|post)-delete)$/;

const renderedCharts = perScan(() => new Map<Chart, RenderedChart>());

/** One install for each render of each chart that holds one of these files. */
export function chartInstalls(scan: Scan, marked: readonly SourceFile[], query: InstallQuery): RenderedInstall[] {
  const charts = chartsOf(scan);
  const markedByChart = new Map<string | undefined, SourceFile[]>();
  for (const file of marked) remember(markedByChart, charts.folderHolding(file.path), () => []).push(file);

  return charts.folders.flatMap((folder) => {
    // A subchart is judged with the values that its parent gives it.
    if (charts.parentOf(folder) !== undefined || !isInstalled(pathIn(folder, "Chart.yaml"))) return [];
    const files = [...charts.withDependencies(folder)].flatMap((member) => markedByChart.get(member) ?? []);
    const chart = files.length > 0 ? charts.load(folder) : undefined;
    if (!chart || chart.isLibrary) return [];
    const rendered = remember(renderedCharts(scan), chart, () => new RenderedChart(scan, chart));
    const switches = query.chartSwitches?.((marker) => files.some((file) => file.mentions(marker)));
    return [rendered.withDefaults, ...(switches ? rendered.variants(switches) : [])];
  });
}

class RenderedChart {
  readonly withDefaults: RenderedInstall;

  /** It is not needed where an earlier tree's installs hold. */
  readonly #baseline = once(() => {
    const { scan, chart } = this;
    // Its values and its list of files are inputs too.
    chartsOf(scan).load(chart.folder);
    const renderer = new ChartRenderer(scan, chart);
    const reader = new DocumentReader(scan);
    const defaultYaml = reader.read(renderer.baseline);
    skipUnread(scan, renderer.baseline, defaultYaml, { isBaseline: true });
    return { renderer, reader, defaultYaml };
  });

  constructor(
    private readonly scan: Scan,
    private readonly chart: Chart,
  ) {
    this.withDefaults = scan.reuse(["helm", chart.folder], () => {
      const { renderer, defaultYaml } = this.#baseline();
      return installOf(chart, renderer.baseline, defaultYaml);
    });
  }

  variants(switches: ChartSwitches): readonly RenderedInstall[] {
    const key = ["helm", this.chart.folder, switches.patterns.map(String), switches.inventsStrings];
    return this.scan.reuse(key, () => this.#renderVariants(switches));
  }

  #renderVariants({ patterns, inventsStrings }: ChartSwitches): RenderedInstall[] {
    const { scan, chart } = this;
    const { renderer, reader, defaultYaml } = this.#baseline();
    const { renders, isCutShort } = renderer.variants(patterns, inventsStrings);
    const invalidAnyway = new Set(defaultYaml.problems.map(({ path }) => path));
    const installs: RenderedInstall[] = [];
    let objects = defaultYaml.documents.length;
    for (const render of renders) {
      const yaml = reader.read(render);
      objects += yaml.documents.length;
      if (objects > MAX_OBJECTS) break;
      // Helm would reject these values.
      if (yaml.problems.some(({ path, pastLimit }) => !pastLimit && !invalidAnyway.has(path))) continue;
      skipUnread(scan, render, yaml, { isBaseline: false });
      installs.push(installOf(chart, render, yaml));
    }
    if (isCutShort || objects > MAX_OBJECTS) {
      scan.skip(pathIn(chart.folder, "Chart.yaml"), "describes a chart that is too large to try all of its switches");
    }
    return installs;
  }
}

function installOf(chart: Chart, render: Render, yaml: RenderedYaml): RenderedInstall {
  const at = { path: pathIn(chart.folder, "Chart.yaml"), line: 1 };
  const origin = { source: "helm", name: chart.folder || chart.name, at } as const;
  const refusal = render.failures.find(({ cause }) => cause === "refused");
  if (refusal) {
    return { ...origin, objects: objectsOf([], [unreadGap(refusal.at, "refuses its default values", "object")]) };
  }
  const values = render.settings.filter((setting) => "path" in setting).map(describeSetting);
  const answers = render.settings.filter((setting) => "question" in setting).map(describeSetting);
  const manifests = yaml.documents
    .filter(staysInstalled)
    .map(({ node, uncertain }) => ({ node, uncertain, namespace: RELEASE.namespace }));
  return {
    ...origin,
    values: values.join(", ") || undefined,
    condition: answers.join(" and ") || undefined,
    objects: objectsOf(manifests, gapsOf(render, yaml)),
  };
}

function staysInstalled({ path, node }: RenderedDocument): boolean {
  return isInstalled(path) && !TRANSIENT_HOOK.test(textAt(node, "metadata", "annotations", "helm.sh/hook") ?? "");
}
