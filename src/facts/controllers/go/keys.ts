// The key that a client-go worker takes from its queue, which is that controller's request.
import { isNamedLikeContext, walk, type Expression, type Local } from "../../../lang/go/index.js";
import {
  FunctionValue,
  type ExternalCall,
  type Frame,
  type Run,
  type Value,
} from "../../../lang/go/interpret/index.js";
import { isNamedLikeError } from "./guesses.js";

/** The function that a worker calls with each key. */
export class KeyHandler extends FunctionValue {
  /** @param keyPositions The parameters that get the key or a part of it. None if it is the worker itself. */
  constructor(
    target: FunctionValue["target"],
    readonly keyPositions: readonly number[],
  ) {
    super(target);
  }
}

/** `key, shutdown := queue.Get()` */
export function isTakingKey({ name, args, resultCount }: ExternalCall): boolean {
  return name === "Get" && args.length === 0 && resultCount === 2;
}

/** A context, a logger or an error that is made from a key does not carry it on. */
export function mayCarryKey({ name }: Local): boolean {
  return !isNamedLikeContext(name) && !isNamedLikeError(name) && !/^(log(ger)?|ok|_)$/.test(name);
}

/** The variables that an expression reads, outside any function literal in it. */
export function localsIn(expression: Expression): Local[] {
  const locals: Local[] = [];
  walk([expression], (node) => {
    if (node.kind === "name" && node.local) locals.push(node.local);
    return node.kind !== "func";
  });
  return locals;
}

/**
 * Whether an expression of the current function is made from the request. Keys are split in so many ways
 * that this goes by which variables feed which, and not by their values.
 */
export function comesFromRequest(run: Run, expression: Expression, isRequest: (value: Value) => boolean): boolean {
  const seen = new Set<Local>();
  const feeds = (inner: Frame, value: Expression): boolean =>
    localsIn(value).some((local) => {
      if (seen.has(local) || !mayCarryKey(local)) return false;
      seen.add(local);
      const frame = homeOf(local, inner);
      const cell = frame.locals.get(local);
      if (cell && isRequest(run.read(cell))) return true;
      const argument = frame.call?.args[frame.syntax?.parameters.indexOf(local) ?? -1];
      if (argument && frame.caller && feeds(frame.caller, argument)) return true;
      return local.sources.some((source) => !isLookup(source.value) && feeds(frame, source.value));
    });
  return feeds(run.frame, expression);
}

/** What `c.indexer.GetByKey(key)` gives is an object. The names that are read from it are not the key. */
function isLookup(value: Expression): boolean {
  if (value.kind !== "call" || value.args.length === 0 || value.callee.kind !== "selector") return false;
  return /^(get|list|fetch)/i.test(value.callee.name) && localsIn(value.callee).length > 0;
}

function homeOf(local: Local, frame: Frame): Frame {
  return frame.locals.has(local) || !frame.outer ? frame : homeOf(local, frame.outer);
}
