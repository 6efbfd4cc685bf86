import type { FinalizerUse, FrontEnd } from "../../model/index.js";
import { usesControllerRuntime } from "../controllers/index.js";

export const findFinalizerUses: FrontEnd<FinalizerUse> = async (scan) => {
  if (!usesControllerRuntime(scan)) return [];
  const { describeAll } = await import("./go/describe.js");
  return describeAll(scan);
};
