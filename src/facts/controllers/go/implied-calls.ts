// The permissions that code needs for requests which a library or the API server makes on its behalf.
import { lastName, walk, withoutPointer, type Expression } from "../../../lang/go/index.js";
import { objectsIn, receiversOf, soleAtom, type ExternalCall, type Run } from "../../../lang/go/interpret/index.js";
import type { ImpliedCall } from "../../../model/index.js";
import { clientOf, clientSourceOf } from "./clients.js";
import { kindOfObject } from "./kinds.js";
import { EVENT_GROUPS, isRecorderMethod, libraryFunction } from "./libraries.js";

function placeOf(run: Run, { name, at }: ExternalCall) {
  return {
    onReconciled: false,
    isBookkeeping: true,
    helper: name,
    at,
    via: run.frame.via,
    premises: run.path.premises,
  };
}

/** A recorder from the manager creates an event, and patches it when it repeats. */
export function eventCallsOf(run: Run, call: ExternalCall): ImpliedCall[] {
  if (!isRecorderMethod(call.name)) return [];
  const source = clientSourceOf(run, receiversOf(call), call.name);
  const group = EVENT_GROUPS.get(source.getter ?? "");
  if (group === undefined) return [];
  const kind = { group, name: "Event" };
  const event = { ...placeOf(run, call), ...clientOf(source, kind), kind, cause: "event", client: "direct" } as const;
  return [
    { ...event, verb: "create" },
    { ...event, verb: "patch" },
  ];
}

/** Which client later saves the reference is not followed. */
export function ownerCallsOf(run: Run, call: ExternalCall): ImpliedCall[] {
  const position = libraryFunction(call.id)?.blocksOwner;
  if (position === undefined || mayUnblock(run, call)) return [];
  const kinds = objectsIn(call.args[position]).flatMap((owner) => kindOfObject(owner) ?? []);
  const request = { verb: "update", subresource: "finalizers", client: "unknown", cause: "owner-reference" } as const;
  return kinds.map((kind) => ({ ...placeOf(run, call), ...request, kind }));
}

/** `WithBlockOwnerDeletion(false)`, an option that can't be resolved, or a later `ref.BlockOwnerDeletion = …` but to true. */
function mayUnblock({ frame }: Run, { args, at }: ExternalCall): boolean {
  const options = args.slice(3).map((option) => objectsIn(option)[0]?.origin.call);
  let unblocks = options.some((option) => soleAtom(option?.args[0]) !== true);
  walk(frame.syntax?.body ?? [], (node) => {
    if (node.kind !== "assign" || node.line < at.line) return;
    const isField = (target: Expression) => lastName(withoutPointer(target)) === "BlockOwnerDeletion";
    unblocks ||= node.targets.some((target, index) => isField(target) && !isTrue(node.values[index]));
  });
  return unblocks;
}

/** `true`, or `ptr.To(true)` from any library. */
function isTrue(value: Expression | undefined): boolean {
  const inner = value?.kind === "call" && value.args.length === 1 ? value.args[0] : value;
  return inner?.kind === "name" && inner.name === "true";
}
