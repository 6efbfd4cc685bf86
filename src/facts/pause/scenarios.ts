// Pause follows a reconciler with no signal set, and with each signal set alone. A guard is then a branch after
// which a paused scenario misses what its unpaused counterpart does.
import { DELETING, LIVE, type PauseSignal, type Scenarios } from "../../model/index.js";

export const UNPAUSED: Scenarios = 0x11;
export const PAUSED_BY: Readonly<Record<PauseSignal, Scenarios>> = {
  annotation: UNPAUSED << 1,
  cluster: UNPAUSED << 2,
  private: UNPAUSED << 3,
};
export const PAUSE_SIGNALS: readonly PauseSignal[] = ["annotation", "cluster", "private"];

/** Each paused scenario, with the one that differs from it only in not being paused. */
export const PAUSED_PAIRS = [LIVE, DELETING].flatMap((state) =>
  PAUSE_SIGNALS.map((signal) => ({ on: PAUSED_BY[signal] & state, off: UNPAUSED & state })),
);

/** The paused scenarios whose unpaused counterparts are among these. */
export function pausedVariantsOf(scenarios: Scenarios): Scenarios {
  return (scenarios & UNPAUSED) * 0b1110;
}

/** The same signals as these live scenarios have, on an object that is being deleted. */
export function whileDeleting(live: Scenarios): Scenarios {
  return (live & LIVE) << 4;
}

export function signalsIn(scenarios: Scenarios): PauseSignal[] {
  return PAUSE_SIGNALS.filter((signal) => scenarios & PAUSED_BY[signal]);
}
