import { defineRule, isCoreKind, type Reconciler, type Regression } from "../../src/model/index.js";
import { about, clusterSafeguard, guardReading, guardedClusterReconcilers } from "./reconciler.js";

export default defineRule({
  id: "pause/cluster-ignored",
  summary: "A reconciler stops for a paused object, but not for a paused Cluster.",
  gates: true,

  *check({ reconcilers }) {
    for (const reconciler of guardedClusterReconcilers(reconcilers)) {
      if (reconciler.doubt || guardReading(reconciler, "cluster") || filtersPausedClusters(reconciler)) continue;
      const { name, guards, wiring } = reconciler;
      const relied = guards.length > 0 ? "checks for pause, but never reads" : "has only an event filter, and ignores";

      yield {
        ...about(reconciler),
        severity: "warning",
        message: `${name} ${relied} the Cluster's spec.paused. That is all that clusterctl move sets, so it keeps acting during a move. Fetch the Cluster and return when it is paused too.`,
        regression: regressionOf(reconciler),
        related: [
          ...guards.map(({ at }) => ({ at, note: "this guard does not read the Cluster" })),
          ...(wiring?.filter ? [{ at: wiring.filter.at, note: "this filter sees only the event's own object" }] : []),
        ],
        fix: reconciler.addGuard,
      };
    }
  },
});

/** Taking this test from a contract kind is the edit that makes a move destroy live machines. */
function regressionOf(reconciler: Reconciler): Regression | undefined {
  const lost = clusterSafeguard(reconciler);
  if (!lost) return undefined;
  return {
    lost,
    severity: "error",
    message: `${reconciler.name} stopped for a paused Cluster before this change, and no longer does. spec.paused is all that clusterctl move sets, so it will keep acting during a move, and may delete what is being moved. Restore the check of the Cluster.`,
  };
}

/** A filter sees only the event's object, which is enough when that object is the Cluster. */
function filtersPausedClusters({ kind, wiring }: Reconciler): boolean {
  return kind !== undefined && isCoreKind(kind, "Cluster") && wiring?.filter?.reads.includes("cluster") === true;
}
