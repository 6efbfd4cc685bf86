// Under which switches a function gets to each site. A first run leaves every switch open. A scenario in which an
// open switch decides something is then split in two, one with the switch on and one with it off, and run again.
import type { GoFunction } from "../../../lang/go/index.js";
import { remember, type SwitchStates, type SwitchTest } from "../../../model/index.js";
import { ConversionObserver, type Conversion, type Site, type Arrival } from "./conversion-observer.js";

const SCENARIOS_PER_RUN = 32;
/** Past either of these, a root's scenarios are split no further, and what depends on them is unknown. */
const MAX_SCENARIOS = 512;
const MAX_STEPS = 300_000;

export interface GatedSite extends Site {
  readonly when: SwitchStates[];
}

/** The sites that some functions get to, and the tests that decide it. */
export class Sites {
  readonly #sites = new Map<string, GatedSite>();
  /** The keys of the sites whose conditions were not followed to the end. */
  readonly #cut = new Set<string>();
  readonly #tests = new Map<string, SwitchTest>();

  get all(): GatedSite[] {
    return [...this.#sites.values()];
  }

  get tests(): SwitchTest[] {
    return [...this.#tests.values()];
  }

  /** @param doubts What else decides whether the root runs. */
  explore(conversion: Conversion, root: GoFunction, doubts: readonly string[] = []): void {
    const pending: SwitchStates[] = [new Map()];
    let scenarioCount = pending.length;
    const { budget } = conversion.code;
    const lastStep = budget.spent + MAX_STEPS;
    while (pending.length > 0) {
      const batch = pending.splice(0, SCENARIOS_PER_RUN);
      const { arrivals, decisions, active } = new ConversionObserver(conversion, root, batch).follow();
      for (const { tests } of decisions) this.#addTests(tests);

      for (const [index, states] of batch.entries()) {
        const scenario = 1 << index;
        if (!(active & scenario)) continue;
        const open = decisions.find(({ scenarios }) => scenarios & scenario)?.read.switch;
        if (open && scenarioCount < MAX_SCENARIOS && budget.spent < lastStep) {
          pending.push(new Map(states).set(open.id, true), new Map(states).set(open.id, false));
          scenarioCount += 2;
          continue;
        }
        for (const arrival of arrivals.filter(({ scenarios }) => scenarios & scenario)) {
          const cut = open ? [`too many conditions around ${arrival.site.func.name}:${arrival.site.at.line}`] : [];
          if (open) this.#cut.add(keyOf(arrival.site));
          this.#add(arrival.site, [states], [...doubts, ...arrival.doubts, ...cut]);
        }
      }
    }
  }

  /**
   * Takes from runs that started further down the sites that ours cut short or lost sight of, as when a step is
   * sent over a channel. Halves in one function can then still be compared.
   */
  addMissing(other: Sites): void {
    for (const site of other.all) if (this.#cut.has(keyOf(site))) this.#sites.delete(keyOf(site));
    const missing = other.all.filter((site) => !this.#sites.has(keyOf(site)));
    for (const site of missing) this.#add(site, site.when, [`the callers of ${site.func.name}`]);
    if (missing.length > 0) this.#addTests(other.tests);
  }

  /** Each doubt is a switch of its own, which has to be on. */
  #add(site: Site, when: readonly SwitchStates[], doubts: Arrival["doubts"]): void {
    const unseen = doubts.filter((doubt) => !this.#tests.has(doubt));
    for (const name of unseen) this.#tests.set(name, { kind: "unresolved", id: name, name, at: site.at, testedIn: "" });
    const required = doubts.map((doubt) => [doubt, true] as const);
    const known = remember(this.#sites, keyOf(site), () => ({ ...site, when: [] }));
    known.when.push(...when.map((states) => new Map([...states, ...required])));
  }

  #addTests(tests: readonly SwitchTest[]): void {
    for (const test of tests) this.#tests.set(`${test.id} ${test.at.path}:${test.at.line}`, test);
  }
}

function keyOf({ action, at }: Site): string {
  return `${action} ${at.path}:${at.line}`;
}
