import type { FrontEnd, Program } from "../../model/index.js";
import { usesControllerRuntime } from "../controllers/index.js";

export const findPrograms: FrontEnd<Program> = async (scan) => {
  if (!usesControllerRuntime(scan)) return [];
  const { describePrograms } = await import("./describe.js");
  return describePrograms(scan);
};
