import { chmodSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { SourceFile } from "../model/index.js";
import { locationOf } from "./file-names.js";
import { causeOf, SourceError } from "./source-error.js";

/** Replaces files in a folder. All are written beside their targets first, so a failed write changes none. */
export function saveAll(folder: string, files: readonly SourceFile[]): void {
  const suffix = Buffer.from(`.ctrlvet-${process.pid}`);
  const drafts: { path: string; draft: Buffer; target: Buffer }[] = [];
  let currentPath = "";
  try {
    for (const file of files) {
      currentPath = file.path;
      const target = Buffer.from(locationOf(folder, file.path));
      const { mode } = statSync(target);
      const draft = Buffer.concat([target, suffix]);
      drafts.push({ path: file.path, draft, target });
      writeFileSync(draft, file.load(), { flag: "wx" });
      chmodSync(draft, mode);
    }
    for (const { path, draft, target } of drafts) {
      currentPath = path;
      renameSync(draft, target);
    }
  } catch (error) {
    for (const { draft } of drafts) rmSync(draft, { force: true });
    const isAbsent = (error as NodeJS.ErrnoException).code === "ENOENT";
    const cure = isAbsent ? ". In a sparse checkout, add its folder with `git sparse-checkout add`." : "";
    throw new SourceError(`can't write ${join(folder, currentPath)}: ${causeOf(error)}${cure}`);
  }
}
