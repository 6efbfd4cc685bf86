import { defineRule } from "../../src/model/index.js";
import { about, guardedClusterReconcilers, kindName } from "./reconciler.js";

export default defineRule({
  id: "pause/condition-hidden",
  summary: "A reconciler keeps a Paused condition, but never hears that a pause began.",

  *check({ reconcilers }) {
    for (const reconciler of guardedClusterReconcilers(reconcilers)) {
      const { name, setsPausedCondition, wiring } = reconciler;
      if (!setsPausedCondition || !wiring || !(wiring.filter || wiring.clusterWatch === "unpaused")) continue;
      const [cause, remedy] = wiring.filter
        ? ["its event filter drops the update that adds the paused annotation", "Remove the filter and rely on a guard"]
        : ["its Cluster watch passes only unpausing", "Watch Cluster through predicates.ClusterPausedTransitions"];

      yield {
        ...about(reconciler),
        severity: "warning",
        message: `${name} sets the Paused condition, but ${cause}, so a paused ${kindName(reconciler)} may never show Paused=True. ${remedy}.`,
        related: [
          { at: wiring.filter?.at ?? wiring.at, note: "drops the event that begins the pause" },
          { at: setsPausedCondition, note: "sets the condition" },
        ],
      };
    }
  },
});
