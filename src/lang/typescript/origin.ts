import { ts } from "ts-morph";
import type { Call } from "./run.js";
import { lastName } from "./syntax.js";
import { GLOBAL, isOpaque, type Value } from "./value.js";

const MAX_CHAIN = 64;

export const GLOBAL_MODULE = new RegExp(`^${GLOBAL}$`);

/** How a value comes from an import: `K8s(Pod).Apply` is the steps `K8s`, with its arguments, and `Apply`. */
interface Origin {
  readonly module: string;
  readonly steps: readonly OriginStep[];
}

interface OriginStep {
  /** Empty where the module itself, or a call's result, is called. */
  readonly name: string;
  /** Present if the step is called or constructed. */
  readonly args?: readonly Value[];
}

/** Traces a value, or failing that its type annotation, back to the import of one of these modules. */
export function originOf(value: Value, modules: RegExp, depth = 0): Origin | undefined {
  if (depth > MAX_CHAIN) return undefined;
  const trace = (earlier: Value | undefined) => earlier && originOf(earlier, modules, depth + 1);
  let origin: Origin | undefined;
  if (value.type === "import") {
    origin = modules.test(value.module) ? { module: value.module, steps: [] } : undefined;
  } else if (value.type === "member") {
    origin = extend(trace(value.of), { name: value.name });
  } else if (value.type === "result") {
    origin = called(trace(value.callee), value.args);
  } else if (value.type === "struct" && value.class) {
    origin = trace(value.rest);
  } else if (value.type === "class") {
    origin = trace(value.base);
  }
  for (const type of isOpaque(value) ? (value.declared ?? []) : []) origin ??= called(trace(type), []);
  return origin;
}

function extend(origin: Origin | undefined, step: OriginStep): Origin | undefined {
  return origin && { ...origin, steps: [...origin.steps, step] };
}

function called(origin: Origin | undefined, args: readonly Value[]): Origin | undefined {
  const last = origin?.steps.at(-1);
  if (!origin || !last || last.args) return extend(origin, { name: "", args });
  return { ...origin, steps: [...origin.steps.slice(0, -1), { ...last, args }] };
}

/** The step that calls this name. */
export function stepNamed(origin: Origin | undefined, name: string | RegExp): OriginStep | undefined {
  return origin?.steps.find(
    (step) => step.args && (typeof name === "string" ? step.name === name : name.test(step.name)),
  );
}

/** The name of what is called: as its library has it, whatever it was imported as, or else as the call spells it. */
export function calleeName({ callee, node }: Pick<Call, "callee" | "node">): string {
  if (callee.type === "member") return callee.name;
  return (ts.isCallOrNewExpression(node) ? lastName(node.expression) : undefined) ?? "";
}

const LANGUAGE =
  /^(Object|Array|String|Number|Boolean|JSON|Math|Date|Reflect|Promise|Symbol|RegExp|\w*Error|(Weak|Readonly)?(Map|Set)|URL\w*|Headers|AbortController|Buffer|Intl|console|process|structuredClone|(set|clear)(Timeout|Interval|Immediate)|queueMicrotask)$/;
const COLLECTION_METHOD = /^(add|clear|delete|get|has|set|push|includes)$/;
const NODE_MODULES = /^(assert|buffer|crypto|events|fs|os|path|readline|stream|timers|url|util|zlib)(\/|$)/;

/** Whether a value comes from JavaScript or Node themselves, which know nothing of Kubernetes. */
export function isFromRuntime(value: Value): boolean {
  const [global, method, ...further] = originOf(value, GLOBAL_MODULE)?.steps ?? [];
  if (!global) return originOf(value, NODE_MODULES) !== undefined;
  // A Map holds whatever was put there, such as handlers.
  const isTaken = method?.name === "get" && method.args !== undefined;
  const isContent = isTaken && !COLLECTION_METHOD.test(further[0]?.name ?? "");
  return LANGUAGE.test(global.name) && !isContent;
}

/** Whether a call only logs, counts or uses the runtime, so that it changes neither its arguments nor a cluster. */
export function isInert(call: Pick<Call, "callee" | "node">): boolean {
  return (
    /^(log|trace|debug|verbose|silly|info|warn(ing)?|error|fatal|inc|observe)$/i.test(calleeName(call)) ||
    isFromRuntime(call.callee)
  );
}
