import { defineRule } from "../../src/model/index.js";

export default defineRule({
  id: "ctrlvet/unchecked",
  summary: "A change puts a file that may hold a fault beyond what ctrlvet can read.",
  gates: true,
  needsBase: true,

  *check({ pastLimit }) {
    for (const { path, reason } of pastLimit) {
      yield {
        key: "", // A file that was already past a limit is old debt under any name.
        subject: path,
        at: { path, line: 1 },
        severity: "error",
        message:
          `${path} ${reason}, so a fault in it would go unseen. ` +
          "Split or simplify the file, or list it under `exclude` in the base branch's config.",
      };
    }
  },
});
