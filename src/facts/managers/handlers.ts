// Follows the code that a manager calls after start-up, other than reconcilers: predicates, runnables and webhooks.
import type { GoFile } from "../../lang/go/index.js";
import {
  builtFieldsOf,
  callValue,
  FunctionValue,
  ListValue,
  memberIn,
  ObjectValue,
  only,
  readField,
  type Atom,
  type Run,
  type RunOptions,
  type Value,
} from "../../lang/go/interpret/index.js";
import type { ManagerCall, Step } from "../../model/index.js";
import { attempt, CONTROLLER_RUNTIME, isClient } from "../controllers/go/index.js";
import { EffectObserver } from "./effect-observer.js";

export interface Handler {
  readonly during: Exclude<ManagerCall["during"], "start-up">;
  readonly value: Value;
  /** The latest step of start-up when it is registered. */
  readonly step: Step;
}

/** The methods of controller-runtime's interfaces. */
const METHODS: Readonly<Record<Handler["during"], readonly string[]>> = {
  "event-handler": ["Create", "Update", "Delete", "Generic"],
  runnable: ["Start"],
  webhook: ["Handle", "ServeHTTP", "Default", "ValidateCreate", "ValidateUpdate", "ValidateDelete"],
};
const MAX_WRAPPERS = 6;

export function stepsOfHandler({ during, value }: Handler, file: GoFile, options: RunOptions): readonly Step[] {
  const { run } = new EffectObserver(file, { ...options, onlyLists: true });
  const { limit } = attempt(() => {
    const start = run.path;
    for (const func of new Set(functionsIn(run, value, METHODS[during], 0))) {
      run.path = start;
      callValue(run, only(func), [], false);
    }
  });
  if (limit) run.recordUnresolved(limit, ["call", "branch"]);
  return run.steps;
}

/** Sees through controller-runtime's own wrappers: `predicate.Funcs{…}`, `handler.EnqueueRequestsFromMapFunc(f)`. */
function functionsIn(run: Run, value: Value, methods: readonly string[], depth: number): Atom[] {
  const inside = (inner: Value) => (depth < MAX_WRAPPERS ? functionsIn(run, inner, methods, depth + 1) : []);
  return value.flatMap(({ atom }) => {
    if (atom instanceof FunctionValue) return [atom];
    if (atom instanceof ListValue) return atom.items.flatMap((item) => inside(item.value));
    if (!(atom instanceof ObjectValue)) return [];
    const { call, builtAt } = atom.origin;
    if (call?.id?.startsWith(CONTROLLER_RUNTIME) && !isClient(atom)) return call.args.flatMap(inside);
    if (builtAt && atom.typeId?.startsWith(CONTROLLER_RUNTIME)) {
      return builtFieldsOf(run, atom).flatMap(inside);
    }
    const declared = methods.filter((name) => memberIn(atom, name)?.kind === "method");
    return declared.flatMap((name) => inside(readField(run, only(atom), name)));
  });
}
