import { defineRule, type Reconciler, type Settings, type Violation } from "../../src/model/index.js";
import { about, handlesPause, kindName, pathTo } from "./reconciler.js";

export default defineRule({
  id: "pause/missing",
  summary: "A reconciler keeps writing while its object is paused.",
  gates: true,

  *check({ reconcilers }, { pause }) {
    for (const reconciler of reconcilers) {
      const { doubt, firstWrite, unreadSwitch, wiring } = reconciler;
      // What we could not resolve may be a real guard, so only a clear view is evidence.
      if (handlesPause(reconciler) || doubt || !firstWrite) continue;
      const verdict = judge(reconciler, pause.require);
      if (!verdict) continue;

      yield {
        ...about(reconciler),
        ...verdict,
        related: [
          ...pathTo(reconciler, firstWrite, "writes here, paused or not"),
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
  require: Settings["pause"]["require"],
): Pick<Violation, "severity" | "message"> | undefined {
  const { name, obligation, unreadSwitch } = reconciler;
  const kind = kindName(reconciler);
  if (obligation === "built-in" || obligation === "unknown") return undefined;

  if (obligation === "contract" || obligation === "bound") {
    const paused = kind === "Cluster" ? "its Cluster" : `its ${kind} or the Cluster`;
    return {
      severity: obligation === "contract" || require === "all" ? "error" : "warning",
      message: `${name} still writes while ${paused} is paused, so it keeps acting during clusterctl move and maintenance. Return before the first write when the Cluster has spec.paused or the object has the cluster.x-k8s.io/paused annotation.`,
    };
  }
  if (unreadSwitch && (obligation === "own" || require === "all")) {
    return {
      severity: require === "all" ? "error" : "warning",
      message: `${kind} offers ${unreadSwitch.field}, but no code reads it, so ${name} keeps writing after a user sets it. Return before the first write when it is set.`,
    };
  }
  if (require === "all") {
    return {
      severity: "error",
      message: `${name} can't be paused, and pause.require: all asks that of every reconciler. Return before the first write when its ${kind} has a pause annotation or field; list one with another name in pause.switches.`,
    };
  }
  if (obligation === "exempt") return undefined;
  return {
    severity: "note",
    message: `${name} has no pause check, so only stopping the controller keeps it off one ${kind}. Nothing obliges it to have one; set pause.require: all to make this an error.`,
  };
}
