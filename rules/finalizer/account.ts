import {
  spellLocation,
  type CheckedSubject,
  type Facts,
  type FinalizerUse,
  type Settings,
  type Violation,
} from "../../src/model/index.js";
import { keyOf } from "./use.js";

type Verdict = Pick<CheckedSubject, "state" | "why">;

/** Every Go reconciler, with where it adds and removes its finalizer. */
export function* account({ finalizerUses }: Facts, _: Settings, violations: readonly Violation[]) {
  for (const use of finalizerUses) {
    const { name: subject, at } = use.controller;
    const fault = violations.find((each) => each.severity !== "note" && each.subject === subject && owns(use, each));
    const verdict: Verdict = fault
      ? { state: "violates", why: `it has a fault at ${spellLocation(fault.at)}` }
      : verdictOn(use);
    yield {
      kind: "finalizer",
      key: subject,
      subject,
      path: at.path,
      line: at.line,
      ...verdict,
    } satisfies CheckedSubject;
  }
}

/** Reconcilers in different packages may have one name, so the key must tell. */
function owns(use: FinalizerUse, { key }: Violation): boolean {
  return key.split(" ")[0] === keyOf(use);
}

function verdictOn(use: FinalizerUse): Verdict {
  const doubt = use.doubt();
  const [add] = use.adds;
  const [removal] = use.removals;
  if (doubt) return { state: "unknown", why: doubt };
  if (!removal) return { state: "exempt", why: "it neither adds nor removes a finalizer on its own object" };
  const removes = `removes it during deletion at ${spellLocation(removal.step.at)}`;
  return {
    state: "conforms",
    why: add
      ? `it adds a finalizer at ${spellLocation(add.at)}, and ${removes}`
      : `it adds no finalizer, but ${removes.replace(" it ", " one ")}`,
  };
}
