import type { FrontEnd, Reconciler } from "../../../model/index.js";
import { mayHaveControllers } from "../../controllers/index.js";

export const goReconcilers: FrontEnd<Reconciler> = async (scan) => {
  if (!mayHaveControllers(scan)) return [];
  const { reconcilersIn } = await import("./reconcilers.js");
  return reconcilersIn(scan);
};
