import type { Pull } from "../../github/index.js";
import type { Action } from "./action.js";

/** Leaves a pull request with just the wanted ones among the managed labels. Removals go first. */
export function syncLabels({ number, labels }: Pull, managed: readonly string[], wanted: readonly string[]): Action[] {
  const stale = labels.filter((name) => isAmong(managed, name) && !isAmong(wanted, name));
  return [
    ...stale.map((name): Action => ({ type: "removeLabel", number, name })),
    ...wanted.filter((name) => !isAmong(labels, name)).map((name): Action => ({ type: "addLabel", number, name })),
  ];
}

/** To GitHub, names that differ in case are one label. */
function isAmong(names: readonly string[], name: string): boolean {
  return names.some((other) => other.toLowerCase() === name.toLowerCase());
}
