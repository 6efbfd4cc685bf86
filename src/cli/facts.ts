import { factsOf } from "../engine/index.js";
import { renderJson } from "../report/json.js";
import { givenFiles, readLocalChange } from "./local-change.js";
import { print, warn } from "./output.js";

/** Prints what house rules see of a folder. */
export async function printFacts(folder = ".", files: Parameters<typeof givenFiles>[0]): Promise<void> {
  const { change } = await readLocalChange(folder, givenFiles(files));
  const { view, skipped } = await factsOf(change);
  for (const { path, reason } of skipped) warn(`${path} ${reason}`);
  await print(renderJson(view));
}
