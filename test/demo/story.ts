import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { packageFile } from "../../src/model/index.js";

function filesIn(step: string): Record<string, string> {
  const folder = packageFile(`examples/widgets/${step}`);
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  return Object.fromEntries(
    paths
      .filter((path) => statSync(join(folder, path)).isFile())
      .map((path) => [path.replaceAll("\\", "/"), readFileSync(join(folder, path), "utf8")]),
  );
}

/** The demo's repository: its base branch, a pull request with four faults, and the push that mends them. */
export const story = { main: filesIn("main"), pullRequest: filesIn("pull-request"), fix: filesIn("fix") };

/** A house rule for the base branch, and a second pull request, which breaks it. */
export const sequel = { houseRule: filesIn("house-rule"), pullRequest: filesIn("node-port") };
