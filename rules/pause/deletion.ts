import { defineRule } from "../../src/model/index.js";
import { about, guardedReconcilers, kindName, pathTo } from "./reconciler.js";

export default defineRule({
  id: "pause/deletion",
  summary: "A reconciler treats the deletion of a paused object against the repository's policy.",

  *check({ reconcilers }, { pause }) {
    for (const reconciler of guardedReconcilers(reconcilers)) {
      const { name, guards, deletion } = reconciler;
      const [guard] = guards;
      if (!guard || !deletion) continue;
      // Outside Cluster API there is no one convention: Flux lets deletion through, and Crossplane does not.
      const isOwn = reconciler.obligation === "own";
      const policy = pause.deletion ?? (isOwn ? "any" : "block");

      if (policy === "block" && deletion.workWhilePaused) {
        const consequence = isOwn
          ? ", although pause.deletion is block. Check for pause before the deletion branch."
          : ". clusterctl move deletes the paused originals, so this can destroy what the copies still use. Check for pause before the deletion branch, or set pause.deletion: allow if this is intended.";
        yield {
          ...about(reconciler),
          severity: "warning",
          message: `${name} tears down a deleted ${kindName(reconciler)} even while paused${consequence}`,
          related: [
            { at: deletion.at, note: "the deletion branch" },
            ...pathTo(reconciler, deletion.workWhilePaused, "does this while paused"),
            { at: guard.at, note: "the pause check that it does not pass" },
          ],
        };
      }
      if (policy === "allow" && deletion.blockedBy) {
        yield {
          ...about(reconciler),
          severity: "warning",
          message: `${name} returns for pause before it handles deletion, so a paused ${kindName(reconciler)} can't be deleted, although pause.deletion is allow. Handle deletion before the pause check.`,
          related: [
            { at: deletion.blockedBy, note: "returns here" },
            { at: deletion.at, note: "the deletion branch" },
          ],
        };
      }
    }
  },
});
