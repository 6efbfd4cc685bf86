// Runs the cases and pages of one family or rule, straight from the source.
import { existsSync } from "node:fs";
import { startVitest } from "vitest/node";

const [target, caseFilter] = process.argv.slice(2);
const isRule = existsSync(`rules/${target}.ts`);
if (!isRule && !existsSync(`rules/${target}/index.ts`)) {
  if (target) console.error(`There is no rule or family "${target}".`);
  console.error("Usage: npm run test:rule FAMILY[/RULE] [PART-OF-A-CASE-NAME]");
  process.exit(2);
}

const rule = isRule ? target : `${target}/[\\w-]+`;
const vitest = await startVitest("test", caseFilter ? ["cases.test"] : ["cases.test", "pages.test"], {
  project: "rules",
  run: true,
  maxWorkers: 1,
  hideSkippedTests: true,
  testNamePattern: caseFilter ? `^${rule}\\.cases/.*${caseFilter}` : `^${rule}(\\.cases/| )`,
});
const ranAny = vitest.state.getTestModules().some((module) => [...module.children.allTests("passed")].length > 0);
await vitest.close();

if (!ranAny && !process.exitCode) {
  console.error("No test matched. Is the rule listed in its family's index.ts, and the case's name spelled right?");
  process.exitCode = 2;
}
