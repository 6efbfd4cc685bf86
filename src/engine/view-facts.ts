import { PathFacts } from "./path-facts.js";
import type { Change } from "./review.js";
import { rulebookOf } from "./rulebook.js";
import { RecordingScan } from "./scan.js";

/** What house rules see of a tree, and the files that could not be read for it. */
export async function factsOf({ head, config, prefix }: Change) {
  const { VIEWED_FACTS, viewFacts } = await import("../house/facts-view.js");
  const rulebook = await rulebookOf(config, false, prefix);
  const scan = new RecordingScan(head, config, rulebook.isExcluded);
  const inputs = await new PathFacts(scan, rulebook).inputsOf({}, VIEWED_FACTS);
  const [view] = inputs.map(({ facts }) => viewFacts(facts));
  return { view, skipped: scan.skipped };
}
