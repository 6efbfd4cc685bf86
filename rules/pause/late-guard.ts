import { defineRule } from "../../src/model/index.js";
import { about, guardedReconcilers, kindName, pathTo } from "./reconciler.js";

export default defineRule({
  id: "pause/late-guard",
  summary: "A reconciler writes to the cluster before it checks for pause.",

  *check({ reconcilers }) {
    for (const reconciler of guardedReconcilers(reconcilers)) {
      const { name, guards, writeBeforeGuard } = reconciler;
      const guard = guards.find(({ isOnlyOnDeletion }) => !isOnlyOnDeletion) ?? guards[0];
      if (!guard || !writeBeforeGuard) continue;
      const kind = kindName(reconciler);

      yield {
        ...about(reconciler),
        severity: "warning",
        message: guard.isOnlyOnDeletion
          ? `${name} checks for pause only when its ${kind} is being deleted, so it still works on a live one that is paused. Check before the deletion branch, for both.`
          : `${name} writes before it checks for pause, so that write still happens while its ${kind} is paused. Move the check above the write.`,
        related: [
          ...pathTo(reconciler, writeBeforeGuard, "writes here"),
          { at: guard.at, note: "checks for pause only here" },
        ],
      };
    }
  },
});
