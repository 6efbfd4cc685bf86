import { defineRule, isCoreKind, type Reconciler, type Regression } from "../../src/model/index.js";
import { about, clusterSafeguard, guardReading, guardedClusterReconcilers, teardownOf } from "./reconciler.js";

export default defineRule({
  id: "pause/cluster-ignored",
  summary: "A reconciler stops for a paused object, but not for a paused Cluster.",
  gates: true,

  *check({ reconcilers }) {
    for (const reconciler of guardedClusterReconcilers(reconcilers)) {
      if (reconciler.doubt || guardReading(reconciler, "cluster") || filtersPausedClusters(reconciler)) continue;
      const { name, guards, wiring, teardown, signalsRead, clusterFetch } = reconciler;
      const relied = guards.length > 0 ? "checks for pause, but not for" : "has only an event filter, and ignores";
      const deletes = teardown ? ", and tears down what the move deletes" : "";
      const test = signalsRead?.get("cluster");

      yield {
        ...about(reconciler),
        severity: "warning",
        message: `${name} ${relied} the Cluster's spec.paused. That is all that clusterctl move sets, so it keeps acting during a move${deletes}. ${remedyFor(reconciler)}`,
        regression: regressionOf(reconciler),
        related: [
          ...guards.map(({ at }) => ({ at, note: "this check does not stop for a paused Cluster" })),
          ...(wiring?.filter ? [{ at: wiring.filter.at, note: "this filter sees only the event's own object" }] : []),
          ...(test ? [{ at: test, note: "reads the Cluster's spec.paused here, but the work goes on" }] : []),
          ...(clusterFetch && !test ? [{ at: clusterFetch, note: "gets the Cluster here" }] : []),
          ...teardownOf(reconciler),
        ],
        fix: reconciler.addGuard,
      };
    }
  },
});

function remedyFor({ signalsRead, clusterFetch }: Reconciler): string {
  if (signalsRead?.has("cluster")) return "It reads the flag already: return whenever that is set.";
  if (clusterFetch) return "It has the Cluster already: return when that is paused too.";
  return "Return when its Cluster is paused too.";
}

/** Taking this test from a contract kind is the edit that makes a move destroy live machines. */
function regressionOf(reconciler: Reconciler): Regression | undefined {
  const lost = clusterSafeguard(reconciler);
  if (!lost) return undefined;
  return {
    lost,
    severity: "error",
    message: `${reconciler.name} stopped for a paused Cluster before this change, and no longer does. spec.paused is all that clusterctl move sets, so it will keep acting during a move, and ${reconciler.teardown ? "will tear down what the move deletes" : "may delete what is being moved"}. Restore the check of the Cluster.`,
  };
}

/** A filter sees only the event's object, which is enough when that object is the Cluster. */
function filtersPausedClusters({ kind, wiring }: Reconciler): boolean {
  return kind !== undefined && isCoreKind(kind, "Cluster") && wiring?.filter?.reads.includes("cluster") === true;
}
