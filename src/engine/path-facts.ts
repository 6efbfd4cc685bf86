import pause from "../../rules/pause/index.js";
import { remember, type FactName, type Facts, type Family, type Reconciler, type Settings } from "../model/index.js";
import { FactCollector } from "./facts.js";
import type { Rulebook } from "./rulebook.js";
import type { RecordingScan } from "./scan.js";

/** What a family's rules are run on, once. */
interface RuleInput {
  readonly facts: Facts;
  readonly settings: Settings;
}

/**
 * Collects facts where overrides give some paths `pause` settings of their own. What counts as a guard depends on
 * them, so a reconciler is read and judged under those of the file that holds it, wherever its helpers lie.
 */
export class PathFacts {
  readonly #main: FactCollector;
  /** By their `pause` settings. */
  readonly #collectors = new Map<string, FactCollector>();

  constructor(
    scan: RecordingScan,
    readonly rulebook: Rulebook,
  ) {
    this.#main = new FactCollector(scan);
    this.#collectors.set(JSON.stringify(scan.settings.pause), this.#main);
  }

  async inputsOf(family: Pick<Family, "installMarkers">, needs: readonly FactName[]): Promise<RuleInput[]> {
    const { settings } = this.#main.scan;
    const facts = await this.#main.collect(needs, family.installMarkers);
    if (!needs.includes("reconcilers")) return [{ facts, settings }];

    // Settings don't change which reconcilers there are, so the tree is read again only for those that have one.
    const groups = [];
    for (const collector of new Set(facts.reconcilers.map((reconciler) => this.#collectorFor(reconciler)))) {
      const all = (await collector.collect(["reconcilers"])).reconcilers;
      const reconcilers = all.filter((reconciler) => this.#collectorFor(reconciler) === collector);
      groups.push({ reconcilers, settings: collector.scan.settings });
    }
    const inputs = family === pause ? groups : [{ reconcilers: groups.flatMap((g) => g.reconcilers), settings }];
    return inputs.map((input) => ({ facts: withReconcilers(facts, input.reconcilers), settings: input.settings }));
  }

  #collectorFor({ at }: Reconciler): FactCollector {
    const settings = this.rulebook.configAt(at.path);
    const create = () => new FactCollector(this.#main.scan.under(settings));
    return remember(this.#collectors, JSON.stringify(settings.pause), create);
  }
}

/** A spread would lose the getters that refuse the facts which were not asked for. */
function withReconcilers(facts: Facts, reconcilers: readonly Reconciler[]): Facts {
  const properties = {
    ...Object.getOwnPropertyDescriptors(facts),
    reconcilers: { value: reconcilers, enumerable: true },
  };
  return Object.defineProperties({}, properties) as Facts;
}
