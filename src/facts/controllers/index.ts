import { isGoSource } from "../../lang/go/index.js";
import { perScan, type Controller, type FrontEnd, type Scan } from "../../model/index.js";
import { WORKQUEUE } from "./go/workqueue.js";

/** Every controller-runtime reconciler, and every function that sets one up, names this module or a package of it. */
export const usesControllerRuntime = perScan(
  (scan) => scan.find(isGoSource, ["sigs.k8s.io/controller-runtime"]).length > 0,
);

export function mayHaveControllers(scan: Scan): boolean {
  return usesControllerRuntime(scan) || scan.find(isGoSource, [WORKQUEUE]).length > 0;
}

export const findControllers: FrontEnd<Controller> = async (scan) => {
  if (!mayHaveControllers(scan)) return [];
  const { controllerOf, distinctControllers } = await import("./go/index.js");
  return distinctControllers(scan).map(controllerOf);
};
