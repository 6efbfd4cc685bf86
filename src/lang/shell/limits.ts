import type { Limits } from "../../model/index.js";

/** For expanding all the scripts of one file. */
export const SCRIPT_LIMITS: Limits = { steps: 2_000_000, depth: 150 };
