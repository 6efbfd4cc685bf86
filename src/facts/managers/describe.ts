// Puts each program and its managers into the model.
import { loadGo } from "../../lang/go/index.js";
import { isolated, objectsIn } from "../../lang/go/interpret/index.js";
import {
  movable,
  noteInput,
  once,
  recordInputs,
  type ApiCall,
  type Input,
  type Location,
  type Manager,
  type ManagerCall,
  type Program,
  type Scan,
  type Step,
  type Unresolved,
} from "../../model/index.js";
import { attempt, callsIn, controllerOf, identify, kindOf, outermostOf, type Setup } from "../controllers/go/index.js";
import { isChosenBy, pathOf } from "./commands.js";
import { Conditions } from "./conditions.js";
import { SchemeSurvey } from "./describe-scheme.js";
import { stepsOfHandler, type Handler } from "./handlers.js";
import { findMains, type Main } from "./mains.js";
import { StartUp, type GoManager } from "./start-up.js";

export function describePrograms(scan: Scan): Program[] {
  return findMains(loadGo(scan)).map(describeProgram);
}

function describeProgram(program: Main): Program {
  const { file } = program.main;
  const at = file.at(program.main);
  const startUp = new StartUp(program);
  const { result, inputs } = recordInputs(() => attempt(() => startUp.follow()));
  const { limit } = result;
  if (limit) {
    // Half a start-up would make a manager look as if it lacked the rest.
    file.package.program.scan.skip(at.path, `holds main, and ${limit}`);
    return { folder: file.package.folder, at, managers: { items: [], unresolved: [gap(limit, at)] }, isCutShort: true };
  }

  for (const setup of startUp.builders.setups) setup.inputs = inputs;
  const schemes = new SchemeSurvey(startUp);
  const items = [...startUp.managers.values()].map((manager) => ({
    ...isolated(() => describeManager(manager, startUp, inputs)),
    scheme: schemes.describe(manager),
  }));
  const unresolved = startUp.run.steps.flatMap(({ effect }) =>
    effect.type === "unresolved" && effect.cause.mayHide.includes("call") ? [effect.cause] : [],
  );
  if (items.length === 0) unresolved.push(gap("no way from main to a manager was found", at));
  return { folder: file.package.folder, at, managers: { items, unresolved } };
}

function gap(reason: string, at: Location): Unresolved {
  return { at, reason, mayHide: ["call"] };
}

/** @param inputs What start-up read. */
function describeManager(manager: GoManager, startUp: StartUp, inputs: Input | undefined): Omit<Manager, "scheme"> {
  const { value, command, cachesAllNamespaces, heap } = manager;
  const conditions = new Conditions(startUp, command);
  const ownerOf = ({ args }: Setup) => args.map((arg) => startUp.managerOf(arg)).find(Boolean);
  const setups = startUp.builders.setups.filter((setup) => ownerOf(setup) === manager);
  const strays = startUp.builders.setups.filter((setup) => !ownerOf(setup));

  const unresolved = strays.map(({ at }) => gap("it sets up a controller whose manager can't be resolved", at));
  const controllers = setups.flatMap((setup) => {
    const outermost = outermostOf(setup);
    if (outermost && setup.reconciler) {
      const controller = controllerOf(identify(setup.reconciler, outermost, { setup, heap }));
      return [{ ...controller, ...conditions.at(setup.step, objectsIn(setup.reconciler)[0]) }];
    }
    unresolved.push(gap("it sets up a controller whose reconciler can't be resolved", setup.at));
    return [];
  });

  const whenOf = (step: Step): ManagerCall => {
    const loop = startUp.backgroundLoops.around(step);
    return loop
      ? { during: "runnable", ...conditions.inLoop(step, loop) }
      : { during: "start-up", ...conditions.at(step) };
  };
  const watches = setups
    .flatMap((setup) => watchesOf(setup, manager))
    .map(({ call, step }) => {
      const mark = `watch ${call.kind?.group}/${call.kind?.name}`;
      return { ...call, during: "start-up" as const, ...conditions.at(step, mark) };
    });
  const { file } = startUp.program.main;
  const handlers = [...manager.handlers, ...setups.flatMap(handlersOf)].map((handler, position) => ({
    calls: () =>
      file.package.program.scan.reuse(["handler", file.path, value.id, position], () => {
        noteInput(movable(inputs));
        return callsIn(isolated(() => stepsOfHandler(handler, file, { heap })));
      }),
    when: { during: handler.during, ...conditions.at(handler.step) },
  }));
  const ownSteps = startUp.stepsOf(manager).map((step) => ({ calls: () => callsIn([step]), when: whenOf(step) }));
  const calls = once(() => [...ownSteps, ...handlers].map(({ calls, when }) => ({ ...calls(), when })));

  return {
    id: value.id,
    at: value.at,
    ...conditions.at(manager.step),
    command: pathOf(command),
    isChosenBy: (args) => isChosenBy(command, args),
    cluster: manager.cluster,
    mayMake: (call, args) => conditions.mayMake(call, args),
    cachesAllNamespaces,
    controllers: { items: controllers, unresolved },
    indexes: manager.indexes.map(({ step, ...index }) => ({ ...index, ...conditions.at(step) })),
    webhookKinds: manager.webhookKinds,
    apiCalls: once(() => ({
      items: [...watches, ...calls().flatMap(({ made, when }) => made.items.map((call) => ({ ...call, ...when })))],
      unresolved: calls().flatMap(({ made }) => made.unresolved),
    })),
    impliedCalls: once(() => calls().flatMap(({ implied, when }) => implied.map((call) => ({ ...call, ...when })))),
  };
}

/** A watch with a cache of its own is a request already, made by `source.Kind`. */
function watchesOf({ watches }: Setup, { value }: GoManager): { call: ApiCall; step: Step }[] {
  const request = {
    verb: "watch",
    client: "cached",
    manager: value.id,
    onReconciled: false,
    isBookkeeping: false,
  } as const;
  return watches
    .filter(({ cache }) => !cache)
    .flatMap(({ types, method, at, via, step }) =>
      types.map((type) => ({ call: { ...request, kind: kindOf(type), helper: method, at, via }, step })),
    );
}

function handlersOf({ watches, eventFilters, step }: Setup): Handler[] {
  const during = "event-handler";
  return [
    { during, value: eventFilters.flat(), step },
    ...watches.map((watch): Handler => ({
      during,
      value: [watch.handler ?? [], ...watch.predicates].flat(),
      step: watch.step,
    })),
  ];
}
