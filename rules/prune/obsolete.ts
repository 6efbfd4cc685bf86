import { defineRule } from "../../src/model/index.js";
import { formatEntry, neverExisted, parseEntry } from "./kinds.js";
import { removedIn, successorOf } from "./removed-versions.js";
import { locatedAtWord, replacementFix } from "./violations.js";

export default defineRule({
  id: "prune/obsolete",
  summary: "An allowlist uses a flag or an API version that has been removed.",

  *check({ pruneSites }) {
    for (const site of pruneSites) {
      const { subject, list, oldSpelling = [] } = site;
      if (oldSpelling[0]) {
        yield {
          ...locatedAtWord(site, oldSpelling[0]),
          severity: "warning",
          message: `${subject} uses --prune-whitelist, which kubectl refuses from 1.30 on, so nothing is applied. Write --prune-allowlist, which needs kubectl 1.26 or later.`,
          fix: () => replacementFix(oldSpelling, ["--prune-allowlist"]),
        };
      }

      for (const written of list.entries) {
        const entry = parseEntry(written.text);
        const release = entry && !neverExisted(entry) && removedIn(entry);
        if (!entry || !release) continue;
        const current = successorOf(entry);
        const successor = current && formatEntry(current);
        yield {
          ...locatedAtWord(site, written),
          severity: "warning",
          message: `${subject} lists ${written.text}, an API version that is gone from Kubernetes ${release} on, where kubectl refuses the entry and nothing is applied. ${successor ? `Write ${successor}` : "Remove it"}.`,
          fix: () => replacementFix([written], successor ? [successor] : undefined),
        };
      }
    }
  },
});
