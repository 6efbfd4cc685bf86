// Controllers and their calls, as expressions see them. This view is public: docs/house-rules.md describes it.
import {
  isDeletionOnly,
  once,
  regularPluralOf,
  remember,
  resourceOf,
  spellLocation,
  type ApiCall,
  type Controller,
  type Facts,
  type Kind,
  type OwnResource,
  type Step,
  type Unresolved,
  type Watch,
} from "../model/index.js";
import { fieldsOf, Unknown, type Fields, type List } from "./value.js";

export interface ControllerView {
  readonly controller: Controller;
  readonly value: Fields;
  calls(): readonly (CallView | Unknown)[];
}

interface CallView {
  readonly call: ApiCall;
  readonly value: Fields;
  /** Its verb and resource, as far as they are known: `update secrets`, `patch widgets/status`. */
  readonly request: string;
}

/** A fact is read only when a field that needs it is. */
export function viewController(controller: Controller, facts: Facts): ControllerView {
  const { name, at, watches } = controller;
  const calls = once(() => callsOf(controller, facts.resources));
  const value = fieldsOf({
    name,
    path: at.path,
    kind: once(() => {
      const { group, kind } = namesOf(controller.kind, facts.resources, "the kind that it reconciles");
      return controller.kind ? fieldsOf({ group, name: kind }) : group;
    }),
    calls: once(() => calls().map((each) => (each instanceof Unknown ? each : each.value))),
    watches: once(() => [
      ...watches.items.map((watch) => viewWatch(watch, facts.resources)),
      ...restOf(watches.unresolved),
    ]),
    finalizers: once(() => finalizersOf(controller)),
    pausable: once(() => isPausable(controller, facts)),
    complete: () => controller.apiCalls().unresolved.length === 0,
  });
  return { controller, value, calls };
}

function callsOf(controller: Controller, resources: readonly OwnResource[]): (CallView | Unknown)[] {
  const { items, unresolved } = controller.apiCalls();
  // A helper may be reached in several ways. A patch helper writes to the object, its status or both.
  const distinct = new Map<string, CallView>();
  for (const item of items) {
    for (const call of item.isPatchHelper ? [item, { ...item, subresource: "status" }] : [item]) {
      const { verb, kind, subresource, at } = call;
      const key = JSON.stringify([verb, kind?.group, kind?.name, subresource, at.path, at.line]);
      remember(distinct, key, () => viewCall(call, resources));
    }
  }
  return [...distinct.values(), ...restOf(unresolved)];
}

function viewCall(call: ApiCall, resources: readonly OwnResource[]): CallView {
  const { verb, at } = call;
  const ofCall = `of its ${verb} at ${spellLocation(at)}`;
  const names = namesOf(call.kind, resources, `the kind ${ofCall}`);
  const subresource =
    call.subresource === "" ? new Unknown(`the subresource ${ofCall} can't be resolved`) : (call.subresource ?? "");
  const resource = typeof names.resource === "string" ? names.resource : (call.kind?.name ?? "an unknown resource");
  return {
    call,
    value: fieldsOf({ verb, ...names, subresource, path: at.path, line: BigInt(at.line) }),
    request: `${verb} ${resource}`,
  };
}

function viewWatch({ kind, role, at }: Watch, resources: readonly OwnResource[]): Fields {
  const names = namesOf(kind, resources, `the kind that it watches at ${spellLocation(at)}`);
  return fieldsOf({ group: names.group, kind: names.kind, role });
}

type Names = Readonly<Record<"group" | "kind" | "resource", string | Unknown>>;

/** @param what Names the kind in a reason. */
function namesOf(kind: Kind | undefined, resources: readonly OwnResource[], what: string): Names {
  if (!kind) {
    const unknown = new Unknown(`${what} can't be resolved`);
    return { group: unknown, kind: unknown, resource: unknown };
  }
  const { name } = kind;
  const known = resourceOf(kind, resources);
  if (known) return { group: kind.group, kind: known.kind, resource: known.plural };
  // Where nothing declares the group, the model has the import path in its place.
  const group = kind.group === kind.package ? new Unknown(`the API group of ${name} is not known`) : kind.group;
  if (/^[a-z]/.test(name)) return { group, kind: new Unknown(`${what} is known only as ${name}`), resource: name };
  // Another project's kind. Authors differ on the plural of one such as Redis or DNS, and agree on the others.
  const resource = /s$/i.test(name) ? new Unknown(`the plural of ${name} is not known`) : regularPluralOf(name);
  return { group, kind: name, resource };
}

function finalizersOf(controller: Controller): List {
  const found = controller.flow().steps.flatMap((step) => finalizerAddedBy(step) ?? []);
  const names = new Set(found.filter((name) => typeof name === "string"));
  const doubt = found.find((name) => name instanceof Unknown);
  return doubt ? [...names, doubt] : [...names];
}

function finalizerAddedBy(step: Step): string | Unknown | undefined {
  const { effect, at } = step;
  const doubt = (reason: string) => new Unknown(`${reason} (${spellLocation(at)})`);
  if (effect.type === "finalizer" && effect.change === "add") {
    // Of another module's constant, the model has only its Go name.
    const isText = effect.name !== undefined && !/^[A-Z]\w*$/.test(effect.name);
    return isText ? effect.name : doubt("the name of a finalizer can't be resolved");
  }
  // The API server lets an object that is being deleted gain none.
  if (isDeletionOnly(step)) return undefined;
  if (effect.type === "finalizer" && effect.name === undefined) return doubt("it replaces its list of finalizers");
  if (effect.type === "unresolved" && effect.cause.mayHide.includes("call")) return doubt(effect.cause.reason);
  if (effect.type !== "external" || !effect.getsReconciled || /^(Contains|Has|Get)[A-Z]/.test(effect.name)) {
    return undefined;
  }
  const mayAdd = effect.getsClient || effect.name.includes("Finaliz");
  return mayAdd ? doubt(`it hands its object to ${effect.name}, which can't be resolved`) : undefined;
}

function isPausable({ name, at }: Controller, { reconcilers }: Facts): boolean | Unknown {
  const own = reconcilers.filter((each) => each.name === name && each.at.path === at.path);
  const [reconciler] = own;
  if (!reconciler) return new Unknown("whether it honours pause was not followed");
  if (reconciler.judgedWith) return new Unknown(`its pause is judged together with ${reconciler.judgedWith}`);
  const stops = own.some(({ guards, wiring }) => wiring?.filter ?? guards.some((guard) => !guard.isOnlyOnDeletion));
  return stops || (reconciler.doubt !== undefined && new Unknown(reconciler.doubt));
}

/** One unknown item stands for all that a list may lack. */
function restOf([first]: readonly Unresolved[]): Unknown[] {
  return first ? [new Unknown(`${first.reason} (${spellLocation(first.at)})`)] : [];
}
