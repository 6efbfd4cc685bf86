import {
  type Call,
  calleeName,
  fieldOf,
  originOf,
  outcomesOf,
  rootOf,
  stepNamed,
  stringOf,
  type ts,
  type Value,
} from "../../../lang/typescript/index.js";
import type { KindSource } from "../../typescript/kinds.js";
import { CLIENT_NODE, FLUENT, OPERATOR } from "../../typescript/libraries.js";

/** A call that hands a function to a library, to be run for the events of one kind. */
export interface Registration {
  readonly node: ts.Node;
  /** The function or module whose exploring led to the call. */
  readonly origin: ts.Node;
  readonly handler: Value;
  readonly kind?: KindSource;
  /** False for admission hooks, finalizers and handlers of deletions or errors alone. */
  readonly reconciles: boolean;
  /** Which of the handler's parameters is the object, or the event that holds it. */
  readonly objectIndex: number;
}

export function registrationOf(call: Call): Registration | undefined {
  const found = fromFluent(call) ?? fromInformer(call) ?? fromWatch(call) ?? fromOperator(call);
  return (
    found?.handler && {
      node: call.node,
      origin: rootOf(call.path).node,
      reconciles: true,
      objectIndex: 0,
      ...found,
      handler: found.handler,
    }
  );
}

type Found = Partial<Registration> | undefined;

/** Pepr's `When(K).IsCreatedOrUpdated().Reconcile(h)`, and `K8s(K).Watch(h)`. */
function fromFluent(call: Call): Found {
  const action = calleeName(call);
  const origin = /^(Reconcile|Watch|Mutate|Validate|Finalize)$/.test(action)
    ? originOf(call.callee, FLUENT)
    : undefined;
  const [handler] = call.args;
  const [watched, filters] = stepNamed(origin, "K8s")?.args ?? [];
  if (watched)
    return action === "Watch"
      ? { handler, kind: { model: watched, override: fieldOf(filters, "kindOverride") } }
      : undefined;

  const [model, override] = stepNamed(origin, "When")?.args ?? [];
  const reconciles = /^(Reconcile|Watch)$/.test(action) && !stepNamed(origin, "IsDeleted");
  return model && { handler, kind: { model, override }, reconciles };
}

function fromInformer(call: Call): Found {
  const origin = calleeName(call) === "on" ? originOf(call.callee, CLIENT_NODE) : undefined;
  const made = stepNamed(origin, "makeInformer");
  const listWatch = stepNamed(origin, "ListWatch");
  const [event, handler] = call.args;
  if (!event || !(made ?? listWatch ?? stepNamed(origin, "Informer"))) return undefined;
  const path = made?.args?.[1] ?? listWatch?.args?.[0];
  // client-node exports the events' names as constants too.
  const events = outcomesOf(event).map((name) => stringOf(name) ?? (name.type === "member" ? name.name : ""));
  return { handler, kind: path && { path }, reconciles: events.some((name) => /^(add|update|change)$/i.test(name)) };
}

function fromWatch(call: Call): Found {
  const isWatch = calleeName(call) === "watch" && stepNamed(originOf(call.callee, CLIENT_NODE), "Watch");
  const [path, , handler] = call.args;
  return isWatch && path ? { handler, kind: { path }, objectIndex: 1 } : undefined;
}

function fromOperator(call: Call): Found {
  if (calleeName(call) !== "watchResource" || !originOf(call.callee, OPERATOR)) return undefined;
  const [group, , name, handler] = call.args;
  return { handler, kind: { group, name } };
}
