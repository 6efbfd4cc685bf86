import { setFlagsFromString } from "node:v8";

const FLAGS = [
  "--always-sparkplug",
  "--interrupt-budget=600000",
  "--no-allocation-site-pretenuring",
  "--no-parallel-scavenge",
  "--no-turbo-inlining",
  "--no-turbo-inline-array-builtins",
  "--no-turbo-loop-peeling",
  "--no-turbo-escape",
  "--no-turbo-load-elimination",
];

/** An analysis spreads its time over so much code that little of it repays costly compilation, or threads their upkeep. */
export function tuneForAnalysis(): void {
  // The flags are V8's internals. They were measured on this version, and a later one may lack them.
  if (!process.version.startsWith("v20.")) return;
  for (const flag of FLAGS) setFlagsFromString(flag);
}
