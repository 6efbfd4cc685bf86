import { perScan, type Program } from "../../model/index.js";
import { usesControllerRuntime } from "../controllers/index.js";

export const findPrograms = perScan(async (scan): Promise<Program[]> => {
  if (!usesControllerRuntime(scan)) return [];
  const { describePrograms } = await import("./describe.js");
  return describePrograms(scan);
});
