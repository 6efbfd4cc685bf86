import type { ConfigSources } from "../model/index.js";
import { mergeLayers, pathLayersOf, type Merged } from "./layers.js";

/** The mistakes that show only once the layers are merged, each with the file and line of a value that takes part. */
export function findConflicts(sources: ConfigSources): string[] {
  const merges = [mergeLayers(sources), ...pathLayersOf(sources).map((layer) => mergeLayers(sources, [layer]))];
  return [...new Set(merges.flatMap((merged) => [...conflictsIn(merged)]))];
}

function* conflictsIn({ config: { labels }, inForce }: Merged): Iterable<string> {
  const placeOf = (key: string) => {
    const entry = inForce.findLast((each) => each.key.startsWith(key));
    return `${entry?.path}:${entry?.line}`;
  };
  if (labels && labels.approved.toLowerCase() === labels.changesNeeded.toLowerCase()) {
    yield `${placeOf("labels")}: labels needs two different names.`;
  }
}
