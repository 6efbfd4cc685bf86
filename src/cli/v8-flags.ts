import { setFlagsFromString } from "node:v8";

/** A check is over in seconds, too soon for most optimised code to repay its compilation, or threads their upkeep. */
export function tuneForShortRun(): void {
  // The flags are V8's internals. They were measured on this version, and a later one may lack them.
  if (!process.version.startsWith("v20.")) return;
  setFlagsFromString("--interrupt-budget=1200000");
  setFlagsFromString("--no-parallel-scavenge");
  setFlagsFromString("--no-turbo-inlining");
}
