import { defineRule } from "../../src/model/index.js";
import { about, guardedClusterReconcilers, kindName } from "./reconciler.js";

export default defineRule({
  id: "pause/late-guard",
  summary: "A reconciler writes to the cluster before it checks for pause.",

  *check({ reconcilers }) {
    for (const reconciler of guardedClusterReconcilers(reconcilers)) {
      const { name, guards, writeBeforeGuard } = reconciler;
      const [guard] = guards;
      if (!guard || !writeBeforeGuard) continue;

      yield {
        ...about(reconciler),
        severity: "warning",
        message: `${name} writes before it checks for pause, so that write still happens while its ${kindName(reconciler)} is paused. Move the check above the write.`,
        related: [
          { at: writeBeforeGuard, note: "writes here" },
          { at: guard.at, note: "checks for pause only here" },
        ],
      };
    }
  },
});
