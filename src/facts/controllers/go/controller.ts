// Puts a Go controller into the model. Its calls and its flow each take a run, which is made when first asked for.
import type { Call, GoFunction } from "../../../lang/go/index.js";
import type { Value } from "../../../lang/go/interpret/index.js";
import {
  apiCallsIn,
  flowOf,
  impliedCallsIn,
  movable,
  once,
  type ApiCall,
  type Controller,
  type Found,
  type ImpliedCall,
  type Step,
  type Unresolved,
  type Watch,
} from "../../../model/index.js";
import { perController, type GoController } from "./identity.js";
import { kindOf } from "./kinds.js";
import { attempt } from "./limits.js";
import { onlyMakesMessage } from "./messages.js";
import { mayBearOnRequests } from "./relevance.js";
import { RequestObserver } from "./request.js";

export function controllerOf(controller: GoController): Controller {
  const { name, at, types } = controller;
  const calls = once(() => callsOf(controller));
  return {
    name,
    at,
    kind: kindOf(types[0]),
    watches: watchesOf(controller),
    apiCalls: () => calls().made,
    impliedCalls: () => calls().implied,
    flow: once(() => flowOf(perController(controller, ["flow"], () => stepsOf(controller, true)))),
  };
}

function callsOf(controller: GoController): ReturnType<typeof callsIn> {
  // No line of the setup shows in them, so it may move.
  const inputs = movable(controller.inputs);
  return perController({ ...controller, inputs }, ["calls"], () => callsIn(stepsOf(controller, false)));
}

/** Steps are many, so only these are kept of them. */
export function callsIn(steps: readonly Step[]): { made: Found<ApiCall>; implied: readonly ImpliedCall[] } {
  return { made: apiCallsIn(steps), implied: impliedCallsIn(steps) };
}

function watchesOf({ setup, worker, at }: GoController): Found<Watch> {
  const gap = (reason: string, where = at): Unresolved => ({ at: where, reason, mayHide: ["call"] });
  if (!setup)
    return {
      items: [],
      unresolved: [gap(worker ? "the informers that fill its queue are not followed" : "its setup was not found")],
    };
  const { watches, handedTo, isReturned } = setup;
  const untyped = watches.filter(({ types }) => types.length === 0);
  return {
    items: watches.flatMap(({ types, role, at }) => types.map((type) => ({ kind: kindOf(type), role, at }))),
    unresolved: [
      ...untyped.map((watch) => gap("it watches a kind that can't be resolved", watch.at)),
      ...(handedTo ? [gap(`its builder passes through ${handedTo.name}, which can't be resolved`, setup.at)] : []),
      ...(isReturned ? [gap("its builder is returned to code that was not found", setup.at)] : []),
    ],
  };
}

class RequestLister extends RequestObserver {
  skipsCall(name: string, call: Call): boolean {
    return onlyMakesMessage(this.run.frame.file, name, call);
  }

  shouldEnter(func: GoFunction, args: readonly Value[]): boolean {
    return this.isGivenRequest(args) || mayBearOnRequests(func, args);
  }
}

/** A run that ends at a limit keeps the steps that it has. That never gates, as no rule on these does. */
function stepsOf({ name, at, file, reconciler, heap, types }: GoController, tracksPaths: boolean): readonly Step[] {
  const { scan } = file.package.program;
  const observer = new (tracksPaths ? RequestObserver : RequestLister)(file, types, {
    tracksPaths,
    onlyLists: !tracksPaths,
    heap,
  });
  const { limit } = attempt(() => observer.follow(reconciler));
  if (limit) {
    scan.skip(at.path, `holds ${name}, and ${limit}`);
    observer.run.recordUnresolved(limit, ["call", "branch"]);
  }
  return observer.run.steps;
}
