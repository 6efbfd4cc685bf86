// node scripts/run-tool.js bench/kustomize.ts DIR…    docs/accuracy.md describes the method.
import { RecordingScan } from "../src/engine/scan.js";
import { kustomizeInstalls } from "../src/facts/installs/kustomize.js";
import { DEFAULT_CONFIG } from "../src/model/index.js";
import { readFolder } from "../src/source/index.js";
import { compareWithKustomize } from "../test/support/kustomize-oracle.js";

const folders = process.argv.slice(2);
if (folders.length === 0) {
  console.error("Usage: node scripts/run-tool.js bench/kustomize.ts DIR...\nIt needs kustomize on PATH.");
  process.exit(2);
}

function outcomeOf({ ran, refusal, differences, gap, hasUnknown }) {
  if (!ran) return "not self-contained";
  if (refusal) return "refused by kustomize";
  if (differences.length > 0) return "different";
  return gap || hasUnknown ? "equal, with unknowns" : "equal";
}

const counts = {};
for (const folder of folders) {
  const tree = readFolder(folder);
  for (const { at } of kustomizeInstalls(new RecordingScan(tree, DEFAULT_CONFIG, () => false), { markers: [""] })) {
    const result = compareWithKustomize(folder, tree, tree.files.get(at.path));
    const outcome = outcomeOf(result);
    counts[outcome] = (counts[outcome] ?? 0) + 1;
    if (outcome !== "equal") console.log(`${outcome}: ${folder}/${at.path}`);
    for (const difference of result.differences?.slice(0, 3) ?? []) console.log(`  ${difference}`);
  }
}
console.table(counts);
process.exitCode = counts["different"] ? 1 : 0;
