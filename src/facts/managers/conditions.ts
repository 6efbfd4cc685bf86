// Answers whether a step of start-up is certain, for each set of arguments that a rule asks about.
import { remember, type AtStartUp, type Provenance, type Step } from "../../model/index.js";
import { stepsOnEveryPath } from "./certainty.js";
import type { Command } from "./commands.js";
import { holdsFor, type FlagTest } from "./flags.js";
import type { StartUp } from "./start-up.js";

export class Conditions {
  readonly #marked: Step[] = [];
  readonly #certain = new Map<string, ReadonlySet<Step>>();

  constructor(
    readonly startUp: StartUp,
    readonly command: Command,
  ) {}

  at(step: Step): AtStartUp {
    this.#marked.push(step);
    this.#certain.clear();
    return { isCertain: (args) => remember(this.#certain, JSON.stringify([args]), () => this.#decide(args)).has(step) };
  }

  /** Only a boolean flag makes code certain. Any other, such as a mode, can still show that no manager runs. */
  #decide(args: readonly string[] | undefined): ReadonlySet<Step> {
    if (!args) return this.#onEveryPath(() => true);
    const isPossible = (test: FlagTest) => holdsFor(test, args) ?? true;
    const possible = this.#onEveryPath(isPossible);
    return possible.size === 0 ? possible : this.#onEveryPath((test) => !test.flag.isBoolean || isPossible(test));
  }

  #onEveryPath(isPossible: (test: FlagTest) => boolean): ReadonlySet<Step> {
    const { run, flags, managers } = this.startUp;
    const canHold = (provenance: Provenance) => {
      const test = flags.tests.get(provenance);
      return test && isPossible(test);
    };
    const ends = [...managers.values()].flatMap(({ command, starts }) => (command === this.command ? starts : []));
    return stepsOnEveryPath({ steps: run.steps, marked: this.#marked, ends, canHold });
  }
}
