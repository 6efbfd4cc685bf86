// A switch is a test whose answer the caller fixes for each scenario, such as a feature gate.
import type { Scenarios } from "../../../model/index.js";
import type { Value } from "./values.js";

/** Two scenarios that differ only in one switch. */
export interface SwitchPair {
  readonly on: Scenarios;
  readonly off: Scenarios;
}

/** The pairs of scenarios that a run compares. It notes each branch at which the two of a pair go different ways. */
export class Switches {
  /** The scenarios in which some switch is on. */
  readonly on: Scenarios;

  /** @param noun What messages call a test of one: "a feature gate". */
  constructor(
    readonly pairs: readonly SwitchPair[],
    readonly noun: string,
  ) {
    this.on = pairs.reduce((all, { on }) => all | on, 0);
  }

  /** The scenarios that differ from one of these only in having a switch on. */
  variantsOf(scenarios: Scenarios): Scenarios {
    let variants = 0;
    for (const { on, off } of this.pairs) if (scenarios & off) variants |= on;
    return variants;
  }

  /** Of the scenarios on a path, those with a switch on that still travel with their counterpart. */
  comparable(scenarios: Scenarios): Scenarios {
    return scenarios & this.variantsOf(scenarios);
  }

  /** Of the scenarios on a path, those in which a value may be something that it is not with the switch off. */
  affecting(value: Value, scenarios: Scenarios): Scenarios {
    if (value.length === 1) return 0;
    let affected = 0;
    for (const each of value) affected |= each.scenarios & ~this.variantsOf(each.scenarios);
    return affected & this.comparable(scenarios);
  }
}

export const NO_SWITCHES = new Switches([], "a switch");
