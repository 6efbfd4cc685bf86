// The calls that only make a message. They are much of a controller's code, and lead to no request.
import {
  lastName,
  someNode,
  symbolOf,
  type Call,
  type Expression,
  type GoFile,
  type GoSymbol,
} from "../../../lang/go/index.js";
import { isNamedLikeMessage, isNamedLikeText } from "./guesses.js";
import { isClusterApiHelper, libraryFunction } from "./libraries.js";

/** `log.Info(…)`, `errors.Wrapf(err, …)` or `conditions.Set(…)`, but not `errors.Wrap(scope.Close(), …)`. */
export function onlyMakesMessage(file: GoFile, name: string, { callee, args }: Call): boolean {
  if (callee.kind !== "selector") return false;
  if (isNamedLikeMessage(name, callee.operand)) return args[0]?.kind !== "call" || !mayAct(args.slice(0, 1));
  const symbol = /^(Sprint|Set|Mark)/.test(name) ? symbolOf(file, callee) : undefined;
  const isMessage = symbol?.path === "fmt" || (symbol !== undefined && setsCondition(symbol));
  return isMessage && !mayAct(args);
}

function setsCondition(symbol: GoSymbol): boolean {
  return libraryFunction(symbol.id)?.edits?.part === "status" && (isClusterApiHelper(symbol.id) || !symbol.declaration);
}

function mayAct(args: readonly Expression[]): boolean {
  return someNode(args, (node) => node.kind === "call" && !isNamedLikeText(lastName(node.callee) ?? ""));
}
