// What the families' own Go front ends may build on.
export { Builders, isWebhookBuilder, reconciledTypes, type GoWatch, type Setup } from "./builders.js";
export {
  clientOf,
  clientSourceOf,
  clusterOf,
  describeClient,
  isClient,
  isManager,
  managerIn,
  ManagerValue,
  packagesOf,
} from "./clients.js";
export { callsIn, controllerOf } from "./controller.js";
export { EffectRecorder, type Outcome } from "./effects.js";
export { mayCarryValues } from "./carriers.js";
export * from "./guesses.js";
export { identify, outermostOf, perController, type GoController, type Worker } from "./identity.js";
export { CLUSTER_API, isCoreCluster, kindOf, registeredGroupVersion } from "./kinds.js";
export { CONTROLLER_RUNTIME, libraryFunction, packageOf } from "./libraries.js";
export { onlyMakesMessage } from "./messages.js";
export { LibraryObserver } from "./library-observer.js";
export { attempt } from "./limits.js";
export type { Reconciled } from "./reconciled.js";
export { mayBearOnRequests } from "./relevance.js";
export { RequestObserver } from "./request.js";
export { isResultType } from "./results.js";
export { distinctControllers, surveyControllers, type Survey } from "./survey.js";
export { requiresAtLeast } from "./version.js";
