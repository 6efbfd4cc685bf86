import type { Change } from "./review.js";
import { FactCollector } from "./facts.js";
import { rulebookOf } from "./rulebook.js";
import { RecordingScan } from "./scan.js";

/** What house rules see of a tree, and the files that could not be read for it. */
export async function factsOf({ head, config, prefix }: Change) {
  const { VIEWED_FACTS, viewFacts } = await import("../house/facts-view.js");
  const { isExcluded } = await rulebookOf(config, false, prefix);
  const scan = new RecordingScan(head, config, isExcluded);
  const view = viewFacts(await new FactCollector(scan).collect(VIEWED_FACTS));
  return { view, skipped: scan.skipped };
}
