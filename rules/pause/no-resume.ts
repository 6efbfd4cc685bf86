import { defineRule } from "../../src/model/index.js";
import { about, guardReading, guardedClusterReconcilers, kindName } from "./reconciler.js";

export default defineRule({
  id: "pause/no-resume",
  summary: "A reconciler stops for pause, and nothing wakes it when the pause ends.",

  *check({ reconcilers }) {
    for (const reconciler of guardedClusterReconcilers(reconcilers)) {
      const { name, guards, wiring } = reconciler;
      if (!wiring || guards.some((guard) => guard.requeues)) continue;
      const clusterGuard = guardReading(reconciler, "cluster");
      const honoursAnnotation = guardReading(reconciler, "annotation") ?? wiring.filter?.reads.includes("annotation");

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
      } else if (honoursAnnotation && wiring.generationFilter) {
        yield {
          ...about(reconciler),
          severity: "warning",
          message: `${name} stops for the paused annotation but hears only of new generations. Removing an annotation makes none, so its ${kindName(reconciler)} stays idle afterwards. Combine the predicate with AnnotationChangedPredicate in predicate.Or, or requeue while paused.`,
          related: [{ at: wiring.generationFilter, note: "drops the update that removes the annotation" }],
        };
      }
    }
  },
});
