import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { families, review } from "../engine/index.js";
import { CONFIG_PATHS, DEFAULT_CONFIG } from "../model/index.js";
import { printable } from "../report/printable.js";
import { renderStarterConfig } from "../report/starter-config.js";
import { tallyChecked } from "../report/tally.js";
import { causeOf, readFolder } from "../source/index.js";
import { openRepository } from "./local-change.js";
import { print } from "./output.js";

/** Writes a config that suits a repository, unless it has one. */
export async function init(dir?: string): Promise<void> {
  // The App reads only the config at the top.
  const folder = dir ?? openRepository(".")?.root ?? ".";
  const repository = openRepository(folder);
  const head = readFolder(folder, repository);
  const existing = CONFIG_PATHS.find(
    (path) => head.files.has(path) || lstatSync(join(folder, path), { throwIfNoEntry: false }),
  );
  if (existing) throw new Error(`${join(folder, existing)} already exists, and init never overwrites one.`);

  const report = await review({ head, config: DEFAULT_CONFIG });
  const path = join(folder, CONFIG_PATHS[0]);
  create(path, renderStarterConfig(report, head, families));

  const found = report.checked.length > 0 ? `Found ${tallyChecked(report.checked)}` : "Found nothing to check yet";
  await print(`${found}.\nWrote ${printable(path)}. Read it, run \`ctrlvet check\`, and commit it.\n`);
}

function create(path: string, content: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { flag: "wx" });
  } catch (error) {
    throw new Error(`can't write ${path}: ${causeOf(error)}.`, { cause: error });
  }
}
