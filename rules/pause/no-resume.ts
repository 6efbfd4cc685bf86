import { defineRule, METADATA_PARTS, type MetadataPart, type Reconciler } from "../../src/model/index.js";
import { about, guardReading, guardedReconcilers, kindName } from "./reconciler.js";

const WORDS = {
  annotations: { noun: "annotation", predicate: "AnnotationChangedPredicate" },
  labels: { noun: "label", predicate: "LabelChangedPredicate" },
};

export default defineRule({
  id: "pause/no-resume",
  summary: "A reconciler stops for pause, and nothing wakes it when the pause ends.",

  *check({ reconcilers }) {
    for (const reconciler of guardedReconcilers(reconcilers)) {
      const { name, obligation, guards, wiring } = reconciler;
      if (!wiring || guards.some((guard) => guard.requeues)) continue;
      const clusterGuard = obligation === "own" ? undefined : guardReading(reconciler, "cluster");

      if (clusterGuard && wiring.clusterWatch === "nothing") {
        yield {
          ...about(reconciler),
          severity: "warning",
          message: `${name} stops for a paused Cluster but does not watch Cluster, so its ${kindName(reconciler)} stays idle after the Cluster is unpaused, until some other event or resync. Watch Cluster, or requeue while paused.`,
          related: [
            { at: clusterGuard.at, note: "stops here, and does not requeue" },
            { at: wiring.at, note: "no watch on Cluster is set up here" },
          ],
        };
        continue;
      }
      for (const part of METADATA_PARTS) {
        const stop = stopFor(reconciler, part);
        const filter = wiring.generationFilters[part];
        if (!stop || !filter) continue;
        const { noun, predicate } = WORDS[part];
        yield {
          ...about(reconciler),
          severity: "warning",
          message: `${name} stops for a pause ${noun}, but its watch waits for a new generation. Removing the ${noun} makes none, so its ${kindName(reconciler)} stays idle afterwards. Combine the predicate with ${predicate} in predicate.Or, or requeue while paused.`,
          related: [
            { at: filter, note: `drops the update that removes the ${noun}` },
            { at: stop.at, note: "stops here, and does not requeue" },
          ],
        };
        break;
      }
    }
  },
});

/** The guard or filter for a switch in one part of the object's metadata. */
function stopFor(reconciler: Reconciler, part: MetadataPart) {
  const { metadataGuards, wiring } = reconciler;
  const filter = wiring?.filter?.reads.includes("annotation") ? wiring.filter : undefined;
  const forClusterApi = part === "annotations" ? (guardReading(reconciler, "annotation") ?? filter) : undefined;
  return forClusterApi ?? metadataGuards?.[part];
}
