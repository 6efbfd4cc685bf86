import { belongsToCluster, defineRule, type Reconciler, type Settings, type Violation } from "../../src/model/index.js";
import { about, handlesPause, kindName, pathTo, teardownOf } from "./reconciler.js";

export default defineRule({
  id: "pause/missing",
  summary: "A reconciler keeps writing while its object is paused.",
  gates: true,

  *check({ reconcilers }, { pause }) {
    for (const reconciler of reconcilers) {
      const { doubt, firstWrite, unreadSwitch, wiring, signalsRead } = reconciler;
      // What we could not resolve may be a real guard, so only a clear view is evidence.
      if (handlesPause(reconciler) || doubt || !firstWrite) continue;
      const verdict = judge(reconciler, pause);
      if (!verdict) continue;
      const [test] = signalsRead?.values() ?? [];

      yield {
        ...about(reconciler),
        ...verdict,
        related: [
          ...pathTo(reconciler, firstWrite, "writes here, paused or not"),
          ...(test ? [{ at: test, note: "tests for pause here, but the work goes on" }] : []),
          ...(reconciler.teardown === firstWrite ? [] : teardownOf(reconciler)),
          ...(unreadSwitch ? [{ at: unreadSwitch.at, note: `no code reads ${unreadSwitch.field}` }] : []),
          ...(wiring ? [{ at: wiring.at, note: "its watches let a paused object through" }] : []),
        ],
        fix: reconciler.addGuard,
      };
    }
  },
});

function judge(
  reconciler: Reconciler,
  { require, switchesOnly, switches, helpers }: Settings["pause"],
): Pick<Violation, "severity" | "message"> | undefined {
  const { name, obligation, unreadSwitch, teardown } = reconciler;
  const kind = kindName(reconciler);
  if (obligation === "built-in" || obligation === "unknown") return undefined;

  if (belongsToCluster(obligation)) {
    const paused = kind === "Cluster" ? "its Cluster" : `its ${kind} or the Cluster`;
    const deletes = teardown ? ", and tears down what a move deletes" : "";
    return {
      severity: obligation === "contract" || require === "all" ? "error" : "warning",
      message: `${name} still writes while ${paused} is paused, so it keeps acting during clusterctl move and maintenance${deletes}. Return before the first write when the Cluster has spec.paused or the object has the cluster.x-k8s.io/paused annotation.`,
    };
  }
  if (unreadSwitch && (obligation === "own" || require === "all")) {
    return {
      severity: require === "all" ? "error" : "warning",
      message: `${kind} offers ${unreadSwitch.field}, but no code reads it, so ${name} keeps writing${teardown ? ", and deleting," : ""} after a user sets it. Return before the first write when it is set.`,
    };
  }
  if (require === "all" && switchesOnly) {
    return {
      severity: "error",
      message: `${name} stops for none of the pause switches that the config allows: ${[...switches, ...helpers].join(", ")}. Return before the first write when its ${kind} has one of them.`,
    };
  }
  if (require === "all") {
    return {
      severity: "error",
      message: `No pause check was recognised in ${name}, and pause.require: all asks for one in every reconciler. Return before the first write when its ${kind} has a pause annotation or field; list one with another name in pause.switches, or another module's test in pause.helpers.`,
    };
  }
  if (obligation === "exempt") return undefined;
  return {
    severity: "note",
    message: `No pause check was recognised in ${name}, so perhaps only stopping the controller keeps it off one ${kind}. If it has a switch under another name, list that in pause.switches. To require one, set pause.require: all.`,
  };
}
