import type { FactName, Facts } from "../model/index.js";
import { viewController } from "./controllers.js";
import { viewObjects } from "./objects.js";
import { toJson, Unknown } from "./value.js";

export const VIEWED_FACTS: readonly FactName[] = ["controllers", "resources", "reconcilers", "installs"];

/** All that expressions can see, as `ctrlvet facts` prints it. */
export function viewFacts(facts: Facts) {
  return {
    version: 1,
    controllers: facts.controllers.map((controller) => toJson(viewController(controller, facts).value)),
    installs: facts.installs.map((install) => ({
      name: install.name,
      objects: viewObjects(install).map((view) => toJson(view instanceof Unknown ? view : view.value)),
    })),
  };
}
