import { isGoSource } from "../../../lang/go/paths.js";
import type { PruneSite, Scan } from "../../../model/index.js";
import { PRUNE_FLAG } from "../kubectl.js";
import { APPLY_PACKAGE, PRUNE_OPTION } from "./markers.js";

export async function goSites(scan: Scan): Promise<PruneSite[]> {
  const files = scan.find(isGoSource, [PRUNE_FLAG, PRUNE_OPTION, APPLY_PACKAGE]);
  const isMentioned = (marker: string) => files.some((file) => file.mentions(marker));
  return [
    ...(isMentioned(PRUNE_FLAG) ? (await import("./commands.js")).goCommandSites(scan) : []),
    ...(isMentioned(APPLY_PACKAGE) ? (await import("./library.js")).librarySites(scan) : []),
    ...(isMentioned(PRUNE_OPTION) ? (await import("./reconcilers.js")).reconcilerSites(scan) : []),
  ];
}
