// Matches what a reconciler creates with what its deletion path deletes.
import { isDeletionOnly, LIVE, type CreatePair, type Step } from "../../../model/index.js";
import { lifecycleOf } from "../../controllers/go/index.js";

interface Lifecycle {
  readonly creates: boolean;
  readonly resource: string;
  /** Empty for a resource of an SDK. */
  readonly group: string;
}

/** The steps outside deletion that create something. */
export function createsIn(steps: readonly Step[]): Step[] {
  return steps.filter((step) => step.scenarios & LIVE && lifecycleAt(step)?.creates);
}

export function pairsIn(steps: readonly Step[]): CreatePair[] {
  const keyOf = (lifecycle: Lifecycle | undefined) => `${lifecycle?.group} ${lifecycle?.resource}`;
  const deletes = steps.filter((step) => isDeletionOnly(step) && lifecycleAt(step)?.creates === false);
  const byResource = new Map(deletes.toReversed().map((step) => [keyOf(lifecycleAt(step)), step]));
  return createsIn(steps).flatMap((create) => {
    const lifecycle = lifecycleAt(create);
    const partner = byResource.get(keyOf(lifecycle));
    return lifecycle && partner ? [{ create, delete: partner, resource: lifecycle.resource }] : [];
  });
}

function lifecycleAt({ effect }: Step): Lifecycle | undefined {
  if (effect.type === "external") {
    const guessed = effect.receiver === undefined ? undefined : lifecycleOf(effect.name, effect.receiver);
    return guessed && { ...guessed, group: "" };
  }
  if (effect.type !== "api") return undefined;
  const { verb, kind, subresource, onReconciled, storesNothing } = effect.call;
  if ((verb !== "create" && verb !== "delete") || !kind || subresource || onReconciled || storesNothing)
    return undefined;
  return { creates: verb === "create", resource: kind.name, group: `api ${kind.group}` };
}
