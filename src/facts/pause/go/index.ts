import type { FrontEnd, Reconciler } from "../../../model/index.js";
import { usesControllerRuntime } from "../../controllers/index.js";

export const goReconcilers: FrontEnd<Reconciler> = async (scan) => {
  if (!usesControllerRuntime(scan)) return [];
  const { reconcilersIn } = await import("./reconcilers.js");
  return reconcilersIn(scan);
};
