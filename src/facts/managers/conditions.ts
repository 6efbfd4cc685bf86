// Answers whether a step of start-up is certain, for each set of arguments that a rule asks about.
import { remember, type ApiCall, type AtStartUp, type Provenance, type Step } from "../../model/index.js";
import { answer, type Answer, type Mark } from "./certainty.js";
import type { Command } from "./commands.js";
import { flagTestOf, holdsFor, type FlagTest } from "./flags.js";
import type { StartUp } from "./start-up.js";

export class Conditions {
  readonly #marked = new Map<Mark, Step[]>();
  readonly #answers = new Map<string, Answer>();

  constructor(
    readonly startUp: StartUp,
    readonly command: Command,
  ) {}

  /** @param mark Steps that share one stand in for each other: it is enough that every path has one of them. */
  at(step: Step, mark: Mark = step): AtStartUp {
    remember(this.#marked, mark, () => []).push(step);
    this.#answers.clear();
    const isPossible = (args?: readonly string[]) => this.#answerFor(args).isOnSomePath(step);
    return { isCertain: (args) => isPossible(args) && this.#answerFor(args).onEveryPath.has(mark), isPossible };
  }

  /** A step in a loop that runs beside the manager is as certain as the loop, whatever conditions that holds. */
  inLoop(step: Step, loop: Step): AtStartUp {
    const start = this.at(loop);
    const isPossible = (args?: readonly string[]) => this.#answerFor(args).isOnSomePath(step);
    return { isCertain: (args) => isPossible(args) && start.isCertain(args), isPossible };
  }

  mayMake({ premises = [] }: ApiCall, args: readonly string[]): boolean {
    return premises.every((premise) => this.#answerFor(args).holdsOnSomePath(premise));
  }

  #answerFor(args: readonly string[] | undefined): Answer {
    return remember(this.#answers, JSON.stringify([args]), () => this.#decide(args));
  }

  /** Only a boolean flag makes code certain. Any other, such as a mode, can still show that code does not run. */
  #decide(args: readonly string[] | undefined): Answer {
    if (!args) return this.#answer(() => true);
    const isPossible = (test: FlagTest) => holdsFor(test, args) ?? true;
    const byAllFlags = this.#answer(isPossible);
    if (byAllFlags.onEveryPath.size === 0) return byAllFlags;
    const { onEveryPath } = this.#answer((test) => !test.flag.isBoolean || isPossible(test));
    return { ...byAllFlags, onEveryPath };
  }

  #answer(isPossible: (test: FlagTest) => boolean): Answer {
    const { run, managers } = this.startUp;
    const canHold = (provenance: Provenance) => {
      const test = flagTestOf(provenance);
      return test && isPossible(test);
    };
    const ends = [...managers.values()].flatMap(({ command, starts }) => (command === this.command ? starts : []));
    return answer({ steps: run.steps, marked: this.#marked, ends, canHold });
  }
}
