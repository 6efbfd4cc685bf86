// Finds the reconcilers of a Go repository: those that a setup registers, then any others, then client-go's.
import { isGenerated, loadGo, receiverTypeOf, type GoFunction } from "../../../lang/go/index.js";
import { FunctionValue, only, unknown } from "../../../lang/go/interpret/index.js";
import { perScan, type Scan } from "../../../model/index.js";
import type { Setup } from "./builders.js";
import { isReconcileMethod } from "./entry.js";
import { identify, identityOfMethod, outermostOf, type GoController, type Identity } from "./identity.js";
import { kindOf } from "./kinds.js";
import { findSetups } from "./setups.js";
import { findQueueControllers } from "./workers.js";

export interface Survey {
  /** One for each way in which a reconciler is set up. */
  readonly controllers: readonly GoController[];
  /** The `Reconcile` methods of wrappers and shared bases, each with the controller that it is a part of. */
  readonly parts: readonly { readonly part: Identity; readonly whole: Identity }[];
  /** The setups whose reconciler can't be resolved. A controller without a setup may belong to any of them. */
  readonly unlinkedSetups: readonly Setup[];
  readonly isAnySetupUnread: boolean;
}

/** Several callers may lead to one setup. A bare wrapper is followed as a part of what it wraps. */
export function distinctControllers(scan: Scan): GoController[] {
  const { controllers } = surveyControllers(scan);
  const keyOf = ({ name, at, types }: GoController) => JSON.stringify([name, at, kindOf(types[0])?.name]);
  const all = controllers.filter(({ wraps, types }) => !wraps || types.length > 0);
  return [...new Map(all.map((each) => [keyOf(each), each])).values()];
}

export const surveyControllers = perScan((scan): Survey => {
  const program = loadGo(scan);
  const methods = program.functionsMentioning(["Reconcile("]).filter(isReconcileMethod);
  const { setups, isAnyUnread } = findSetups(program, methods);

  const controllers: GoController[] = [];
  const wholes = new Map<GoFunction, Identity>();
  const noteParts = (controller: GoController, parts: readonly GoFunction[]): void => {
    for (const method of parts) if (!wholes.has(method)) wholes.set(method, controller);
  };
  const add = (controller: GoController): void => {
    if (!isGenerated(controller.file.source)) controllers.push(controller);
    noteParts(controller, controller.methods);
    if (controller.method) wholes.set(controller.method, controller);
  };

  const unlinkedSetups: Setup[] = [];
  for (const setup of setups) {
    const outermost = outermostOf(setup);
    if (outermost && setup.reconciler) add(identify(setup.reconciler, outermost, { setup }));
    else unlinkedSetups.push(setup);
  }
  // A method that no setup registers may be a stage that a reconciler of its package builds and calls.
  for (const controller of controllers) {
    const { reconciler, setup, file } = controller;
    if (!methods.some((method) => !wholes.has(method) && method.file.package === file.package)) continue;
    noteParts(controller, identify(reconciler, controller, { setup, seeksStages: true }).methods);
  }
  for (const method of methods) {
    if (wholes.has(method)) continue;
    const reconciler = only(new FunctionValue({ func: method, receiver: unknown(), typeArgs: [] }));
    const isOwn = ({ home }: Setup) => home.receiver && receiverTypeOf(home)?.id === receiverTypeOf(method)?.id;
    add(identify(reconciler, identityOfMethod(method), { setup: unlinkedSetups.find(isOwn) }));
  }
  for (const { reconciler, identity, worker } of findQueueControllers(program)) {
    add({ ...identify(reconciler, identity, {}), worker });
  }

  const parts = methods.flatMap((method) => {
    const whole = wholes.get(method);
    return whole && whole.method !== method ? [{ part: identityOfMethod(method), whole }] : [];
  });
  return { controllers, parts, unlinkedSetups, isAnySetupUnread: isAnyUnread };
});
