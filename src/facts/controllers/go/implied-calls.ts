// The permissions that code needs for requests which a library or the API server makes on its behalf.
import { walk } from "../../../lang/go/index.js";
import { objectsIn, receiversOf, soleAtom, type ExternalCall, type Run } from "../../../lang/go/interpret/index.js";
import type { ImpliedCall } from "../../../model/index.js";
import { clientOf, clientSourceOf } from "./clients.js";
import { kindOf } from "./kinds.js";
import { EVENT_GROUPS, isRecorderMethod, libraryFunction } from "./libraries.js";

function placeOf(run: Run, { name, at }: ExternalCall) {
  return { onReconciled: false, isBookkeeping: true, helper: name, at, via: run.frame.via };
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
  const kinds = objectsIn(call.args[position]).flatMap(({ type }) => kindOf(type) ?? []);
  const request = { verb: "update", subresource: "finalizers", client: "unknown", cause: "owner-reference" } as const;
  return kinds.map((kind) => ({ ...placeOf(run, call), ...request, kind }));
}

/** `WithBlockOwnerDeletion(false)`, an option that can't be resolved, or a later `ref.BlockOwnerDeletion = …`. */
function mayUnblock({ frame }: Run, { args, at }: ExternalCall): boolean {
  const options = args.slice(3).map((option) => objectsIn(option)[0]?.origin.call);
  let unblocks = options.some((option) => soleAtom(option?.args[0]) !== true);
  walk(frame.syntax?.body ?? [], (node) => {
    unblocks ||= node.kind === "selector" && node.name === "BlockOwnerDeletion" && node.line >= at.line;
  });
  return unblocks;
}
