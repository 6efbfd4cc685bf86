// Finds the reconcilers of a Go program: those that a setup registers, and then any others.
import { isGenerated, loadGo, receiverTypeOf, type GoFunction } from "../../../lang/go/index.js";
import type { Reconciler, Scan } from "../../../model/index.js";
import { controllersIn, reconciledTypes } from "./controllers.js";
import { describe } from "./describe.js";
import { isReconcileMethod } from "./entry.js";
import { Callable, only, PastLimit, unknown, type Value } from "./flow/index.js";
import { identityAmong, identityOf, identityOfMethod, type Identity } from "./identity.js";
import type { Controller } from "./setup.js";
import { Trace } from "./trace.js";
import { wiringOf, type ResolvedWiring } from "./wiring.js";

interface Judgement {
  readonly fact: Reconciler;
  readonly identity: Identity;
  /** Every `Reconcile` method that the request passes through. */
  readonly methods: readonly GoFunction[];
}

export async function reconcilersIn(scan: Scan): Promise<Reconciler[]> {
  const program = await loadGo(scan);
  const methods = program.functionsMentioning(["Reconcile("]).filter(isReconcileMethod);
  const { controllers, someUnread } = controllersIn(program, methods);

  const facts: Reconciler[] = [];
  /** For each method that was followed, the reconciler that it is part of. */
  const wholes = new Map<GoFunction, Identity>();
  const record = ({ fact, identity, methods }: Judgement): void => {
    if (!isGenerated(identity.file.source)) facts.push(fact);
    for (const method of methods) if (!wholes.has(method)) wholes.set(method, identity);
    if (identity.method) wholes.set(identity.method, identity);
  };

  const unlinked: Controller[] = [];
  for (const controller of controllers) {
    const identity = identityOf(controller);
    if (!identity || !controller.reconciler) unlinked.push(controller);
    else record(judge(controller.reconciler, identity, controller, () => wiringOf(controller)));
  }
  for (const method of methods) {
    if (wholes.has(method)) continue;
    const reconciler = only(new Callable({ func: method, receiver: unknown(), typeArgs: [] }));
    const own = unlinked.find(({ home }) => home.receiver && receiverTypeOf(home)?.id === receiverTypeOf(method)?.id);
    const wire = () => (own ? wiringOf(own) : { doubt: doubtOfSetup(someUnread, unlinked) });
    record(judge(reconciler, identityOfMethod(method), own, wire));
  }

  for (const method of methods) {
    const whole = wholes.get(method);
    if (!whole || whole.method === method) continue;
    const { name, at } = identityOfMethod(method);
    facts.push({ name, at, obligation: "exempt", guards: [], judgedWith: whole.name });
  }
  return distinct(facts);
}

/** Several callers may lead to one setup, and a setup may choose between namesake kinds in two groups. */
function distinct(facts: readonly Reconciler[]): Reconciler[] {
  const kept = new Map<string, Reconciler>();
  for (const fact of facts) {
    const { name, at, kind, guards, wiring, obligation } = fact;
    const key = JSON.stringify([name, at, kind?.name, guards, wiring?.filter?.reads, wiring?.clusterWatch]);
    if (!kept.has(key) || obligation === "contract") kept.set(key, fact);
  }
  return [...kept.values()];
}

function judge(
  reconciler: Value,
  outermost: Identity,
  controller: Controller | undefined,
  wire: () => ResolvedWiring,
): Judgement {
  const { scan } = outermost.file.package.program;
  try {
    const memory = controller?.setup.run.legacy;
    const resolved = wire();
    const interests = {
      condition: resolved.wiring?.filter !== undefined || resolved.wiring?.clusterWatch === "unpaused",
      deletion: scan.settings.pause.deletion === "allow",
    };
    const trace = new Trace(outermost.file, controller ? reconciledTypes(controller) : [], interests, memory);
    trace.follow(reconciler);
    const identity = identityAmong(trace, outermost, controller);
    return { fact: describe(identity, trace, resolved), identity, methods: [...trace.reconcileMethods] };
  } catch (error) {
    if (!(error instanceof PastLimit)) throw error;
    const [{ name, at }, doubt] = [outermost, `following it ${error.message}`];
    scan.skipPastLimit(at.path, `holds ${name}, and ${doubt}`);
    return { fact: { name, at, obligation: "unknown", guards: [], doubt }, identity: outermost, methods: [] };
  }
}

/** A reconciler whose setup we did not find may be behind a filter in one that we could not tie to it. */
function doubtOfSetup(someUnread: boolean, unlinked: readonly Controller[]): string | undefined {
  if (someUnread) return "its setup may be one that can't be read";
  const mayFilter = unlinked.map(wiringOf).some(({ wiring, doubt }) => wiring?.filter ?? doubt);
  return mayFilter ? "its setup can't be told from others, which have filters" : undefined;
}
