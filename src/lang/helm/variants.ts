import type { BudgetPool, Scan } from "../../model/index.js";
import { chartsOf, pathIn, type Chart } from "./chart.js";
import type { Input } from "./inputs.js";
import { chartBudgets } from "./limits.js";
import { renderChart, type Render, type Setting, type Failure } from "./render.js";
import { brokenDemands } from "./schema.js";
import { TextSources } from "./text-sources.js";
import { print, textOf, Unknown } from "./value.js";

const MAX_VARIANTS = 32;
/** How many values we make up for a chart that refuses its own defaults. */
const MAX_SUPPLIED = 8;
const ANOTHER_STRING = "<other>";

interface Variants {
  /** With one or two more settings than the baseline each. Those that Helm would refuse are left out. */
  readonly renders: readonly Render[];
  /** The chart's steps ran out before all were tried. */
  readonly isCutShort: boolean;
}

/** A setting worth trying, and the index of the first topic that it guards. */
interface Switch {
  readonly setting: Setting;
  readonly rank: number;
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
   * Varies what guards the text that matters to the caller: flips booleans and assumptions, and tries
   * the strings that a value is compared with. Singles, then pairs.
   * @param patterns The text that matters, the most important first.
   * @param inventsStrings Also fills in an empty string, and replaces one that is compared only with itself.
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
  const topics = patterns.map((pattern) => new TextSources(pattern));
  const pastLimit = baseline.failures.filter(({ cause }) => cause === "limit");
  const brokenAnyway = new Set(baseline.failures.filter(({ cause }) => cause === "broken").map(({ path }) => path));
  const isFatal = ({ cause, path }: Failure) => cause === "refused" || (cause === "broken" && !brokenAnyway.has(path));

  const switchesIn = (render: Render) =>
    switchesOf(scan, render, topics).filter(({ setting }) => inventsStrings || !("isInvented" in setting));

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
    const demandsMore = [...render.inputs.undeclaredDemands].some(
      (path) => !baseline.inputs.undeclaredDemands.has(path),
    );
    if (!fatal && !demandsMore && !breaksSchema(scan, render, baseline)) others.push(render);

    const [first, second] = switches;
    if (!first || second) continue;
    const remedies = (fatal?.guardedBy ?? []).filter((input) => input.kind === "assumption").flatMap(alternatives);
    const partners = [...remedies.map((setting) => ({ setting, rank: 0 })), ...switchesIn(render)];
    for (const partner of [...partners.slice(0, MAX_VARIANTS), ...singles]) {
      if (subjectOf(partner.setting) === subjectOf(first.setting)) continue;
      // A switch that only the first one brought to light can be reached no other way.
      const isNested = !known.has(describeSetting(partner.setting));
      const order = topics.length + first.rank + partner.rank + (isNested ? 0 : 1.5);
      queue.push({ switches: [first, partner], order });
    }
  }
  return { renders: others, isCutShort: budgets.isExhausted && queue.length > 0 && tried.size < MAX_VARIANTS };
}

function breaksSchema({ tree }: Scan, render: Render, baseline: Render): boolean {
  const broken = brokenDemands(tree, render.scopes);
  const anyway = new Set(broken.length > 0 ? brokenDemands(tree, baseline.scopes) : []);
  return broken.some((demand) => !anyway.has(demand));
}

/** Many charts `fail` until they are given some value, or find some API. Every real install has seen to that. */
function renderBaseline(scan: Scan, chart: Chart, budgets: BudgetPool): Render {
  const defaults = renderChart(scan, chart, [], budgets);
  for (let render = defaults; render.settings.length < MAX_SUPPLIED && !budgets.isExhausted;) {
    const refusal = render.failures.find(({ cause }) => cause === "refused");
    if (!refusal) return render;
    const supplied = new Set(render.settings.map(subjectOf));
    const remedy = refusal.guardedBy.flatMap(supply).find((setting) => !supplied.has(subjectOf(setting)));
    if (!remedy) break;
    render = renderChart(scan, chart, [...render.settings, remedy], budgets);
  }
  return defaults;
}

function supply(input: Input): Setting[] {
  if (input.kind === "assumption") return alternatives(input);
  return input.value === null || input.value === "" ? [{ path: input.path, value: givenValue(input.path) }] : [];
}

function switchesOf(scan: Scan, render: Render, topics: readonly TextSources[]): Switch[] {
  const found = new Map<string, Switch>();
  for (const [rank, topic] of topics.entries()) {
    topic.learn(render);
    const guards = [...render.inputs.guards].filter(([block]) =>
      block.branches.some((branch) => topic.mayWrite(branch)),
    );
    const toggles = render.toggles.filter(({ folder }) => chartMentions(scan, folder, topic.pattern));
    const inputs = new Set(guards.flatMap(([, inputs]) => [...inputs]));
    for (const setting of [...toggles.map(({ setting }) => setting), ...[...inputs].flatMap(alternatives)]) {
      const id = describeSetting(setting);
      if (!found.has(id)) found.set(id, { setting, rank });
    }
  }
  // A value that is merely absent is less likely to be a switch than one that the chart declares.
  const isMadeUp = ({ setting }: Switch) => Number("path" in setting && setting.value instanceof Unknown);
  return [...found.values()].sort((a, b) => a.rank - b.rank || isMadeUp(a) - isMadeUp(b));
}

function alternatives(input: Input): Setting[] {
  if (input.kind === "assumption") {
    return input.holds === undefined ? [] : [{ question: input.name, holds: !input.holds }];
  }
  const { path, value, comparedWith } = input;
  if (typeof value === "boolean") return [{ path, value: !value }];
  const others = [...comparedWith].filter((text) => text !== (textOf(value) ?? ""));
  if (value === null && others.length === 0) return [{ path, value: givenValue(path) }];
  if (others.length > 0) return others.map((text) => ({ path, value: text }));
  if (value === "") return [{ path, value: givenValue(path), isInvented: true }];
  return comparedWith.size > 0 ? [{ path, value: ANOTHER_STRING, isInvented: true }] : [];
}

function givenValue(path: readonly string[]): Unknown {
  return new Unknown(path.join("."), true);
}

function chartMentions(scan: Scan, folder: string, pattern: RegExp): boolean {
  const charts = chartsOf(scan);
  return [...charts.withDependencies(folder)].some((member) =>
    charts.load(member)?.files.some((path) => scan.tree.files.get(pathIn(member, path))?.mentions(pattern)),
  );
}

function subjectOf(setting: Setting): string {
  return "path" in setting ? setting.path.join(".") : setting.question;
}

/** A value as it would follow `--set`, or an answer as a clause. */
export function describeSetting(setting: Setting): string {
  if ("question" in setting) return setting.holds ? setting.question : `it is false that ${setting.question}`;
  return `${subjectOf(setting)}=${setting.value instanceof Unknown ? "<any>" : print(setting.value)}`;
}
