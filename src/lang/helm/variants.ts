import type { BudgetPool, Scan } from "../../model/index.js";
import { type Chart } from "./chart.js";
import { chartBudgets } from "./limits.js";
import { renderChart, type Render, type Failure } from "./render.js";
import { violatedConstraints } from "./schema.js";
import { alternativesTo, describeSetting, settingName, settingsToAvoidFailure, switchesOf } from "./switches.js";
import { TextSources } from "./text-sources.js";

const MAX_VARIANTS = 32;
/** How many values we make up for a chart that refuses its own defaults. */
const MAX_SUPPLIED = 8;

interface Variants {
  /** With one or two more settings than the baseline each. Those that Helm would refuse are left out. */
  readonly renders: readonly Render[];
  /** The chart's steps ran out before all were tried. */
  readonly isCutShort: boolean;
}

/** The renders of one chart, which share a budget. */
export class ChartRenderer {
  /** With the defaults, and with whatever more the chart insists on being given. It may still have been refused. */
  readonly baseline: Render;
  readonly budgets = chartBudgets();

  constructor(
    readonly scan: Scan,
    readonly chart: Chart,
  ) {
    this.baseline = renderBaseline(scan, chart, this.budgets);
  }

  /**
   * Varies what decides on the text that matters to the caller: flips booleans and assumptions, tries
   * the strings that a value is compared with, and fills in empty values. Singles, then pairs.
   * @param patterns The text that matters, the most important first.
   * @param inventsStrings Also replaces a string that is compared only with itself.
   */
  variants(patterns: readonly RegExp[], inventsStrings = false): Variants {
    return renderVariants(this, patterns, inventsStrings);
  }
}

function renderVariants(
  { scan, chart, budgets, baseline }: ChartRenderer,
  patterns: readonly RegExp[],
  inventsStrings: boolean,
): Variants {
  const searches = patterns.map((pattern) => new TextSources(pattern));
  const pastLimit = baseline.failures.filter(({ cause }) => cause === "limit");
  const brokenAnyway = new Set(baseline.failures.filter(({ cause }) => cause === "broken").map(({ path }) => path));
  const isFatal = ({ cause, path }: Failure) => cause === "refused" || (cause === "broken" && !brokenAnyway.has(path));

  const switchesIn = (render: Render) =>
    switchesOf(scan, render, searches).filter(({ setting }) => inventsStrings || !("isInvented" in setting));

  const singles = switchesIn(baseline).slice(0, MAX_VARIANTS);
  const queue = singles.map((single) => ({ switches: [single], order: single.rank }));
  const known = new Set(singles.map(({ setting }) => describeSetting(setting)));
  const tried = new Set<string>();
  const others: Render[] = [];

  while (tried.size < MAX_VARIANTS && !budgets.isExhausted) {
    const { switches } = queue.sort((a, b) => a.order - b.order).shift() ?? {};
    if (!switches) break;
    const settings = switches.map(({ setting }) => setting);
    const id = settings.map(describeSetting).sort().join();
    if (tried.has(id)) continue;
    tried.add(id);

    const render = renderChart(scan, chart, [...settings, ...baseline.settings], budgets, pastLimit);
    const fatal = render.failures.find(isFatal);
    // `required` on a value that doesn't exist is another way to `fail`.
    const requiresMore = [...render.inputs.undeclaredRequired].some(
      (path) => !baseline.inputs.undeclaredRequired.has(path),
    );
    if (!fatal && !requiresMore && !breaksSchema(scan, render, baseline)) others.push(render);

    const [first, second] = switches;
    if (!first || second) continue;
    const remedies = (fatal?.guardedBy ?? []).filter((input) => input.kind === "assumption").flatMap(alternativesTo);
    const partners = [...remedies.map((setting) => ({ setting, rank: 0 })), ...switchesIn(render)];
    for (const partner of [...partners.slice(0, MAX_VARIANTS), ...singles]) {
      if (settingName(partner.setting) === settingName(first.setting)) continue;
      // A switch that only the first one revealed can be reached no other way.
      const isNested = !known.has(describeSetting(partner.setting));
      const order = searches.length + first.rank + partner.rank + (isNested ? 0 : 1.5);
      queue.push({ switches: [first, partner], order });
    }
  }
  return { renders: others, isCutShort: budgets.isExhausted && queue.length > 0 && tried.size < MAX_VARIANTS };
}

function breaksSchema({ tree }: Scan, render: Render, baseline: Render): boolean {
  const broken = violatedConstraints(tree, render.instances);
  const anyway = new Set(broken.length > 0 ? violatedConstraints(tree, baseline.instances) : []);
  return broken.some((constraint) => !anyway.has(constraint));
}

/** Many charts `fail` until they are given some value, or find some API. Every real install supplies those, so the baseline does too. */
function renderBaseline(scan: Scan, chart: Chart, budgets: BudgetPool): Render {
  const defaults = renderChart(scan, chart, [], budgets);
  for (let render = defaults; render.settings.length < MAX_SUPPLIED && !budgets.isExhausted;) {
    const refusal = render.failures.find(({ cause }) => cause === "refused");
    if (!refusal) return render;
    const supplied = new Set(render.settings.map(settingName));
    const remedy = refusal.guardedBy
      .flatMap(settingsToAvoidFailure)
      .find((setting) => !supplied.has(settingName(setting)));
    if (!remedy) break;
    render = renderChart(scan, chart, [...render.settings, remedy], budgets);
  }
  return defaults;
}
