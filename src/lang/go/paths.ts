import { testRoleOf, type Content, type SourceFile } from "../../model/index.js";

const API_BOILERPLATE = /(^|\/)zz_generated\.(deepcopy|conversion|openapi|defaults)\.go$/;

/** Whether a path is Go worth a search: not a test, testdata or API boilerplate. A tree never holds vendor. */
export function isGoSource(path: string): boolean {
  return path.endsWith(".go") && testRoleOf(path) !== "fixture" && !API_BOILERPLATE.test(path);
}

/** By Go's convention: a `Code generated … DO NOT EDIT.` comment above the package clause. */
export function isGenerated(file: SourceFile): boolean {
  return file.summary(saysItIsGenerated);
}

function saysItIsGenerated({ bytes }: Content, path: string): boolean {
  if (/(^|\/)zz_generated[^/]*$/.test(path)) return true;
  const header = bytes.toString("latin1", 0, Math.max(0, bytes.indexOf("\npackage ")));
  return /^\/\/ Code generated .* DO NOT EDIT\.?\r?$/m.test(header);
}
