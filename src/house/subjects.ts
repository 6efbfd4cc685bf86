// What a house rule is held against, and how a finding on each is placed and known.
import {
  kindKey,
  readable,
  type Controller,
  type Facts,
  type HouseRule,
  type Install,
  type Location,
  type Violation,
} from "../model/index.js";
import { viewController } from "./controllers.js";
import { viewObjects } from "./objects.js";
import { fieldsOf, Unknown, type Value } from "./value.js";

/** One evaluation of a rule. */
export interface Subject {
  readonly variables: Readonly<Record<string, Value>>;
  /** The entry in `checked` that it counts towards. A controller's calls share one, as do an object's renders. */
  readonly entry: { readonly key: string; readonly subject: string; readonly at: Location };
  /** An unknown if it may not exist as it is seen, so that it can prove nothing. */
  readonly finding: Placement | Unknown;
}

interface Placement extends Pick<Violation, "key" | "at" | "related"> {
  /** An entry's findings on one line are reported as one, unless this tells them apart. */
  readonly fault?: string;
}

export function subjectsOf({ each }: HouseRule, facts: Facts): Subject[] {
  if (each === "object") return facts.installs.flatMap(objectsOf);
  return facts.controllers.flatMap((controller) => {
    if (each === "call") return callsOf(controller, facts);
    const { name, at } = controller;
    const variables = { controller: viewController(controller, facts).value };
    return [{ variables, entry: entryOf(controller), finding: { key: name, at } }];
  });
}

export function entryOf({ name, at }: Controller): Subject["entry"] {
  return { key: name, subject: name, at };
}

function callsOf(controller: Controller, facts: Facts): Subject[] {
  const view = viewController(controller, facts);
  const entry = entryOf(controller);
  const reconciled = controller.kind ? kindKey(controller.kind) : controller.name;
  return view.calls().map((each) => {
    if (each instanceof Unknown) return { variables: { controller: view.value, call: each }, entry, finding: each };
    const { at, via } = each.call;
    const { request } = each;
    const related = [
      { at: controller.at, note: `${controller.name} gets to this request: ${request}` },
      ...via.map((at, depth) => ({ at, note: depth === 0 ? "it calls a helper" : "which calls another" })),
    ];
    // A generic reconciler makes one request on each kind that it is set up for.
    const fault = each.call.onReconciled ? each.call.verb : request;
    const finding = { key: `${reconciled} ${request}`, at, related, fault };
    return { variables: { controller: view.value, call: each.value }, entry, finding };
  });
}

function objectsOf(source: Install): Subject[] {
  const install = fieldsOf({ name: source.name });
  return viewObjects(source).map((view) => {
    if (view instanceof Unknown) {
      const entry = { key: source.name, subject: source.name, at: source.at };
      return { variables: { install, object: view }, entry, finding: view };
    }
    const { kind, name, writtenName, at } = view.object;
    // Overlays give one object several prefixes, and a new prefix makes no old finding new.
    const key = `${kind}/${writtenName}`;
    const subject = readable(`${kind}/${name}`);
    const related = [{ at: source.at, note: `as ${source.name} installs it` }];
    const finding = view.doubt ?? { key, at, related: source.source === "plain" ? [] : related };
    return { variables: { install, object: view.value }, entry: { key, subject, at }, finding };
  });
}
