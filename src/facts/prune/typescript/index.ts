import { isSourceScript } from "../../../lang/typescript/files.js";
import type { FrontEnd, PruneSite } from "../../../model/index.js";

/** The flag, on a line that is no comment. */
const PRUNE_WORD = /^(?![ \t]*(\/\/|\/?\*)).*--prune(?![\w-])/m;
const KUBECTL = /kubectl|["'`]oc[ "'`]|--prune[-_](allow|white)list/i;
/** Something that runs a command or builds its arguments, which a page that only shows one lacks. */
const RUNS =
  /\b(child_process|execa|zx|pulumi\/command|exec|exec[A-Z]\w*|spawn\w*)\b|\$`|kubectl[(.`]|["'](kubectl|--prune)["']/;

/** The kubectl commands of TypeScript and JavaScript. */
export const typeScriptSites: FrontEnd<PruneSite> = async (scan) => {
  const files = scan.find(isSourceScript, ["--prune"]).filter((file) => file.mentions(PRUNE_WORD));
  // The flags, the program's name and the call may each be in a file of their own.
  const isAnywhere = (marker: RegExp) => scan.find(isSourceScript, [marker]).length > 0;
  if (files.length === 0 || !isAnywhere(KUBECTL) || !isAnywhere(RUNS)) return [];
  const { findSites } = await import("./sites.js");
  return findSites(scan, files);
};
