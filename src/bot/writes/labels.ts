import { hasLabel, isRefusedWrite, type Label, type Pull } from "../../github/index.js";
import { code } from "../../report/markdown-text.js";
import { name as quoted } from "../markdown/text.js";
import type { Action } from "./action.js";
import { apply, type WriteContext } from "./apply.js";
import { isThrottled } from "./failures.js";
import { wasRefused } from "./refused-labels.js";

/** A label that the bot keeps on or off a pull request. */
export interface ManagedLabel extends Label {
  readonly isWanted: boolean;
}

/** Plans writes, given the wanted labels that GitHub won't let the App set. */
type Planner = (refusedLabels: readonly string[]) => Action[];

/** Leaves a pull request with just the wanted ones among the managed labels. Removals go first. */
export function syncLabels(pull: Pull, managed: readonly ManagedLabel[], refused: readonly string[]): Action[] {
  const { number, labels } = pull;
  const stale = labels.filter((name) => managed.some((label) => !label.isWanted && isSameLabel(label.name, name)));
  const absent = managed.filter(({ name, isWanted }) => isWanted && !labels.some((other) => isSameLabel(other, name)));
  return [
    ...stale.map((name): Action => ({ type: "removeLabel", number, name })),
    ...absent
      .filter(({ name }) => !refused.includes(name))
      .map((label): Action => ({ type: "addLabel", number, name: label.name, ifMissing: label })),
  ];
}

/**
 * Makes a plan, and creates the labels that it needs. That comes before all other writes, so that the plan's check
 * can name those that can't be had. The caller throws the failures once it has applied the actions.
 */
export async function planWithLabels(
  context: WriteContext,
  plan: Planner,
): Promise<{ actions: Action[]; failures: unknown[] }> {
  const draft = plan([]);
  const refused: string[] = [];
  const failures: unknown[] = [];
  try {
    for (const action of draft) {
      if (action.type === "addLabel" && !(await provideLabel(context, action))) refused.push(action.name);
    }
  } catch (error) {
    if (isThrottled(error)) throw error;
    failures.push(error);
  }

  const planned = refused.length === 0 ? draft : plan(refused);
  // The check doesn't wait for a label. Adding one that is still missing would create it in grey.
  const actions = failures.length === 0 ? planned : planned.filter(({ type }) => type !== "addLabel");
  return { actions, failures };
}

export function describeRefusedLabels(names: readonly string[]): string | false {
  return (
    names.length > 0 &&
    `GitHub did not let the App set ${names.map(quoted).join(", ")}. Creating a label takes the permission ${code("issues: write")}: ` +
      `grant it to the App's installation, or create the label by hand and comment ${code("/check")}.`
  );
}

/** Resolves to whether the label can be added. */
async function provideLabel(context: WriteContext, addition: Action & { type: "addLabel" }): Promise<boolean> {
  const { job, repository, sets } = context;
  if (await wasRefused(sets, job, addition)) return false;
  if (!addition.ifMissing || (await hasLabel(repository, addition.name))) return true;

  const creation = { type: "createLabel", label: addition.ifMissing } as const;
  if (await wasRefused(sets, job, creation)) return false;
  try {
    await apply(context, [creation]);
    return true;
  } catch (error) {
    if (isRefusedWrite(error)) return false;
    throw error;
  }
}

/** To GitHub, names that differ in case are one label. */
function isSameLabel(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}
