import { isGoSource } from "../../lang/go/index.js";
import type { Controller, FrontEnd, Scan } from "../../model/index.js";

/** Every Go reconciler, and every function that sets one up, names this module or a package of it. */
export function usesControllerRuntime(scan: Scan): boolean {
  return scan.find(isGoSource, ["sigs.k8s.io/controller-runtime"]).length > 0;
}

export const findControllers: FrontEnd<Controller> = async (scan) => {
  if (!usesControllerRuntime(scan)) return [];
  const { controllerOf, surveyControllers } = await import("./go/index.js");
  const { controllers } = await surveyControllers(scan);
  // Several callers may lead to one setup. A bare wrapper is followed as a part of what it wraps.
  const all = controllers.filter(({ wraps, types }) => !wraps || types.length > 0).map(controllerOf);
  return [...new Map(all.map((each) => [JSON.stringify([each.name, each.at, each.kind?.name]), each])).values()];
};
