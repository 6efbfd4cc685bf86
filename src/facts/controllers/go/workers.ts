// Finds client-go controllers: the function that a worker calls with each key from a workqueue.
import {
  definitionOf,
  functionOf,
  isGenerated,
  lastName,
  memberOf,
  typeOf,
  walk,
  type Call,
  type Expression,
  type Func,
  type GoFunction,
  type GoProgram,
  type Local,
} from "../../../lang/go/index.js";
import { Frame, only, unknown, type Value } from "../../../lang/go/interpret/index.js";
import { calleesOf, type Callee } from "./callees.js";
import { isReconcileMethod } from "./entry.js";
import { isNamedLikeError } from "./guesses.js";
import type { Identity, Worker } from "./identity.js";
import { KeyHandler, localsIn, mayCarryKey } from "./keys.js";
import { WORKQUEUE } from "./workqueue.js";

interface QueueController {
  readonly identity: Identity;
  readonly reconciler: Value;
  readonly worker: Worker;
}

/** A call that passes the key on to code of the repository. */
interface HandOver {
  readonly call: Call;
  readonly callees: readonly Callee[];
  readonly keyPositions: readonly number[];
  /** It goes through a field, a parameter or an interface. */
  readonly isIndirect: boolean;
}

const TAKES_KEY = /, \w+ :?= [\w.()[\]]+\.Get\(\)/;

export function findQueueControllers(program: GoProgram): QueueController[] {
  if (program.allFilesMentioning([WORKQUEUE]).length === 0) return [];
  const workers = program
    .allFilesMentioning([".Get()"])
    .flatMap(({ functions }) => functions.filter((func) => func.mentions(TAKES_KEY)));
  const found = new Map<Func | undefined, QueueController>();
  for (const func of workers) {
    const keys = keysTakenIn(func);
    if (keys.length === 0) continue;
    const { handOver, screen } = handOverIn(func, keys);
    const { callees = [{ func }], keyPositions = [] } = handOver ? forwarded(handOver) : {};
    for (const callee of callees) {
      // A copy of controller-runtime's own loop adds no controller.
      if (isReconcileMethod(callee.func) || program.scan.isExcluded(callee.func.file.path)) continue;
      found.set(syntaxOf(callee), { ...describe(callee, keyPositions), worker: { func, screen } });
    }
  }
  return [...found.values()];
}

function describe({ func, literal }: Callee, keyPositions: readonly number[]): Omit<QueueController, "worker"> {
  const { file } = func;
  const target = literal
    ? { literal, file, outer: new Frame(file, { func }) }
    : { func, receiver: func.receiver ? unknown() : undefined, typeArgs: [] };
  return {
    identity: { name: func.receiver ?? func.name, at: file.at(literal ?? func), file },
    reconciler: only(new KeyHandler(target, keyPositions)),
  };
}

/** The `key` of each `key, shutdown := queue.Get()`. */
function keysTakenIn(func: GoFunction): Local[] {
  const keys: Local[] = [];
  walk(func.syntax?.body ?? [], (node) => {
    if (node.kind !== "assign" || node.targets.length !== 2) return;
    const [key] = node.targets;
    const [call] = node.values;
    if (key?.kind !== "name" || !key.local || call?.kind !== "call" || call.args.length > 0) return;
    if (call.callee.kind === "selector" && call.callee.name === "Get" && isQueue(func, call.callee.operand))
      keys.push(key.local);
  });
  return keys;
}

function isQueue(func: GoFunction, expression: Expression): boolean {
  const type = typeOf(func.file, expression);
  const member = type && memberOf(type, "Get");
  if (member?.kind === "external") return member.owners.some(({ path }) => path === WORKQUEUE);
  // A queue of the repository's own making, or one whose type is not written.
  return func.mentions(".Done(") && func.file.package.filesMentioning(WORKQUEUE).length > 0;
}

/** The one call that handles a key. Without one, the function handles its keys itself. */
function handOverIn(func: GoFunction, keys: readonly Local[]): { handOver?: HandOver; screen?: string } {
  const calls = callsWithKey(func, keys);
  const fetches = ({ call, callees }: HandOver) => isFetch(call) && callees.length === 0;
  if (calls.some(fetches)) return {};

  const own = calls.filter((each) => each.callees.length > 0 && !isParsing(each));
  const screens = own.filter((each) => resultsOf(each).join() === "bool");
  const fallible = own.filter((each) => resultsOf(each).at(-1) === "error");
  const handlers = fallible.length > 0 ? fallible : own;
  const isOne = new Set(handlers.map(({ call }) => lastName(call.callee))).size === 1;
  const handOver = isOne ? handlers[0] : handlers.findLast(({ isIndirect }) => isIndirect);
  const screen = screens.find((each) => handOver && each.call.line < handOver.call.line);
  return { handOver, screen: screen && lastName(screen.call.callee) };
}

/** A shared worker may pass each key through a function of its own, which times it or recovers from a panic. */
function forwarded(handOver: HandOver): HandOver {
  const [callee, ...others] = handOver.callees;
  if (!callee || others.length > 0 || handOver.isIndirect) return handOver;
  const keys = handOver.keyPositions.flatMap((position) => callee.func.syntax?.parameters[position] ?? []);
  const calls = callsWithKey(callee.func, keys).filter(({ callees }) => callees.length > 0);
  const { handOver: inner } = calls.length === 1 ? handOverIn(callee.func, keys) : {};
  return inner?.isIndirect && resultsOf(inner).join() === resultsOf(handOver).join() ? inner : handOver;
}

/** But for deferred calls, and those that are also given an error, such as `c.handleErr(err, key)`. */
function callsWithKey(func: GoFunction, keys: readonly Local[]): HandOver[] {
  const carriers = carriersIn(func, keys);
  const calls: HandOver[] = [];
  walk(func.syntax?.body ?? [], (node) => {
    if (node.kind === "defer") return false;
    if (node.kind !== "call" || literalCalledBy(func, node)) return true;
    const locals = node.args.map(localsIn);
    const keyPositions = locals.flatMap((each, position) =>
      each.some((local) => carriers.has(local)) ? [position] : [],
    );
    if (keyPositions.length === 0 || locals.flat().some(({ name }) => isNamedLikeError(name))) return true;
    const callees = isFetch(node)
      ? []
      : calleesOf(func, node.callee).filter(({ func }) => !isGenerated(func.file.source));
    calls.push({ call: node, callees, keyPositions, isIndirect: !functionOf(func.file, node.callee) });
    return true;
  });
  return calls;
}

/** The keys, and the variables that are made from them. */
function carriersIn(func: GoFunction, keys: readonly Local[]): Set<Local> {
  const carriers = new Set(keys);
  const feed = (target: Local | undefined, value: Expression | undefined) => {
    if (target && value && mayCarryKey(target) && localsIn(value).some((local) => carriers.has(local)))
      carriers.add(target);
  };
  // A literal may be written above the call that gives it the key.
  for (let count = 0; count < carriers.size;) {
    count = carriers.size;
    walk(func.syntax?.body ?? [], (node) => {
      if (node.kind === "name") for (const { value } of node.local?.sources ?? []) feed(node.local, value);
      if (node.kind === "switch") for (const { alias } of node.cases) feed(alias, node.subject);
      if (node.kind === "call")
        literalCalledBy(func, node)?.parameters.forEach((local, index) => feed(local, node.args[index]));
    });
  }
  return carriers;
}

function isFetch({ callee }: Call): boolean {
  return /^Get(ByKey)?$/.test(lastName(callee) ?? "");
}

function literalCalledBy({ file }: GoFunction, { callee }: Call): Func | undefined {
  const value = callee.kind === "name" && callee.local ? definitionOf(file, callee)?.value : callee;
  return value?.kind === "func" ? value : undefined;
}

/** `namespace, name, err := splitKey(key)` */
function isParsing(handOver: HandOver): boolean {
  const { call, callees, isIndirect, keyPositions } = handOver;
  const isFree = !isIndirect && !callees[0]?.func.receiver && keyPositions.length === call.args.length;
  return isFree && resultsOf(handOver).some((type) => type !== "error");
}

function resultsOf({ callees: [callee] }: HandOver): string[] {
  return (callee && syntaxOf(callee)?.results.map(({ type }) => (type && lastName(type)) ?? "")) ?? [];
}

function syntaxOf({ func, literal }: Callee): Func | undefined {
  return literal ?? func.syntax;
}
