import { defineRule } from "../../src/model/index.js";
import { parseEntry, riskOf } from "./kinds.js";
import { locatedAtWord, describeDeletions } from "./violations.js";

export default defineRule({
  id: "prune/risky-kind",
  summary: "An allowlist names a kind whose deletion destroys data.",

  *check({ pruneSites }) {
    for (const site of pruneSites) {
      if (!site.live) continue;
      for (const written of site.list.entries) {
        const entry = parseEntry(written.text);
        const risk = entry && riskOf(entry);
        if (!risk) continue;

        yield {
          ...locatedAtWord(site, written),
          key: risk.kind,
          severity: "warning",
          message: `${site.subject} lists ${written.text}: it deletes ${describeDeletions(site, risk.kind)}, together with ${risk.loss}. The list holds the kinds to delete, not those to keep: take this one out.`,
        };
      }
    }
  },
});
