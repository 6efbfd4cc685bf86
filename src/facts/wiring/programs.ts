import type { GoProgram } from "../../lang/go/index.js";
import type { ApiCall, Program } from "../../model/index.js";
import { findMains } from "../managers/mains.js";
import { reachFrom, type Reach } from "../managers/reach.js";

export function reachOf(go: GoProgram, { at }: Program): Reach | undefined {
  const found = findMains(go).find(({ main }) => main.file.path === at.path);
  return found && reachFrom(found);
}

/** Those of all its managers and controllers, whichever client they use. */
export function requestsOf({ managers }: Program): ApiCall[] {
  const sources = managers.items.flatMap((manager) => [manager, ...manager.controllers.items]);
  return sources.flatMap((source) => source.apiCalls().items);
}
