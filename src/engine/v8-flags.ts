import { setFlagsFromString } from "node:v8";

const FLAGS = [
  "--always-sparkplug",
  "--interrupt-budget=600000",
  "--no-parallel-scavenge",
  "--no-regexp-tier-up",
  // Only the smallest functions are still inlined.
  "--max-inlined-bytecode-size=0",
  "--max-inlined-bytecode-size-cumulative=0",
  "--no-turbo-inline-array-builtins",
  "--no-turbo-loop-peeling",
  "--no-turbo-escape",
  "--no-turbo-load-elimination",
];

/**
 * An analysis spreads its time over so much code that little of it repays costly compilation, or threads their upkeep.
 * Call it once Node's own modules are loaded: after any change of flags, V8 refuses their cached code.
 */
export function tuneForAnalysis(): void {
  // The flags are V8's internals. They were measured on this version, and a later one may lack them.
  if (!process.version.startsWith("v20.")) return;
  for (const flag of FLAGS) setFlagsFromString(flag);
}
