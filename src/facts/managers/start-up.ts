// Follows a program from its `init` functions to the start of its managers, and notes what each is given.
import type { Expression, GoFunction, GoSymbol, Statement } from "../../lang/go/index.js";
import {
  callFunction,
  endsProgram,
  externalResults,
  objectsIn,
  objectsInAll,
  only,
  readField,
  receiversOf,
  stringIn,
  truthOf,
  unknown,
  type ExternalCall,
  type Heap,
  type ObjectValue,
  type Truth,
  type Value,
} from "../../lang/go/interpret/index.js";
import type { ApiCall, AtStartUp, FieldIndex, Location, Manager, Step } from "../../model/index.js";
import {
  Builders,
  clientOf,
  clientSourceOf,
  clusterOf,
  CONTROLLER_RUNTIME,
  isNamedFatal,
  isNamedInert,
  isWebhookBuilder,
  kindOf,
  libraryFunction,
  managerIn,
  ManagerValue,
  requiresAtLeast,
} from "../controllers/go/index.js";
import { BackgroundLoops } from "./background-loops.js";
import { Commands, type Command } from "./commands.js";
import { EffectObserver } from "./effect-observer.js";
import { Flags } from "./flags.js";
import type { Handler } from "./handlers.js";
import { initsBefore, type Main } from "./mains.js";
import { ManagerOptions } from "./options.js";
import { mayBearOnSetup } from "./relevance.js";
import { SchemeValue } from "./scheme-values.js";
import { Schemes } from "./schemes.js";

/** One call of `NewManager`, and what start-up did with its result. */
export interface GoManager {
  readonly value: ManagerValue;
  readonly command: Command;
  readonly step: Step;
  readonly cluster: Manager["cluster"];
  readonly cachesAllNamespaces: boolean;
  readonly handlers: Handler[];
  readonly webhookKinds: Manager["webhookKinds"][number][];
  readonly indexes: (Omit<FieldIndex, keyof AtStartUp> & { readonly step: Step })[];
  /** The calls of its `Start`. */
  readonly starts: Step[];
  /** What the program's objects hold when it starts, or else when it was last used. */
  heap: Heap;
}

/** These only wrap a function for the manager to call later. */
const WRAPS_HANDLER = /^sigs\.k8s\.io\/controller-runtime\/pkg\/(handler|predicate|manager|webhook(\/admission)?)\./;
/** `wait.Until(f, …)` and its kin call a function over and over. */
const REPEATS = /^k8s\.io\/apimachinery\/pkg\/util\/wait\.(Forever|(Jitter|NonSliding|Backoff)?Until(WithContext)?)$/;
const LEASE = { group: "coordination.k8s.io", name: "Lease" };

export class StartUp extends EffectObserver {
  readonly flags = new Flags(this.run);
  readonly backgroundLoops = new BackgroundLoops(this.run);
  readonly builders: Builders;
  readonly schemes = new Schemes();
  readonly managers = new Map<ObjectValue, GoManager>();

  /** The command under which each external call's steps were recorded. */
  readonly #commandsByStep = new Map<Step, Command>();
  readonly #commands = new Commands(this.run);
  readonly #escaped = new Set<ObjectValue>();
  /** Where some options are given their `LeaderElection`. */
  readonly #elections = new Map<ObjectValue, Location>();

  constructor(readonly program: Main) {
    super(program.main.file, { tracksPaths: true });
    this.builders = new Builders(this.run, program.main);
  }

  follow(): void {
    for (const func of [...initsBefore(this.program.main), this.program.main]) callFunction(this.run, func);
  }

  managerOf(value: Value): GoManager | undefined {
    const manager = managerIn(this.run, value);
    return manager && this.managers.get(manager);
  }

  /** The steps of a manager's command that make requests or may, but for those with another manager's client. */
  stepsOf({ value, command }: GoManager): Step[] {
    const steps = [...this.#commandsByStep].filter(([, each]) => each === command).map(([step]) => step);
    return steps.filter(({ effect }) => {
      if (effect.type === "external") return effect.getsClient;
      return (effect.type === "api" || effect.type === "implied") && (effect.call.manager ?? value.id) === value.id;
    });
  }

  override call(call: ExternalCall): readonly Value[] | undefined {
    const known = this.flags.call(call) ?? this.#commands.call(call) ?? this.schemes.call(this.run, call);
    if (known) return known;

    const { run } = this;
    const firstNewStep = run.steps.length;
    const results = this.#callManager(call) ?? this.builders.call(call) ?? this.#callOther(call);
    for (const step of run.steps.slice(firstNewStep)) this.#commandsByStep.set(step, this.#commands.current);
    for (const manager of this.managers.values()) {
      if (manager.starts.length === 0 && manager.command === this.#commands.current) manager.heap = run.heapSnapshot;
    }
    return results;
  }

  #callOther(call: ExternalCall): readonly Value[] | undefined {
    const { id = "", name, receiver, args } = call;
    if (isNamedFatal(name)) return endsProgram(this.run, call);
    if (WRAPS_HANDLER.test(id)) return externalResults(call);
    this.schemes.noteHandOver(this.run, call);
    if (!isNamedInert(name)) {
      for (const object of [...objectsInAll(args), ...(receiver ? [receiver] : [])]) this.#escaped.add(object);
    }
    return super.call(call);
  }

  /** The results of a call, if it creates a manager or gives it something. */
  #callManager(call: ExternalCall): readonly Value[] | undefined {
    const { id, name, receiver, args } = call;
    if (libraryFunction(id)?.creates === "manager") return [only(this.#create(call)), unknown()];
    this.#noteWebhookKind(call);
    const latest = REPEATS.test(id ?? "") ? [...this.managers.values()].at(-1) : undefined;
    if (latest?.command === this.#commands.current) return this.#register(latest, "runnable", call);
    if (!receiver) return undefined;
    if (name === "IndexField") return this.#index(call);

    const manager = this.managerOf(receiversOf(call));
    if (manager && name === "Start") {
      manager.starts.push(this.run.record({ type: "join" }));
      manager.heap = this.run.heapSnapshot;
      return [unknown()];
    }
    if (manager && name === "Add") return this.#register(manager, "runnable", call);

    const made = receiver.lineage.at(-1)?.origin.call;
    const builtFor = isWebhookBuilder(receiver) ? this.managerOf(made?.args[0] ?? []) : undefined;
    if (builtFor && args.length > 0) return this.#register(builtFor, "webhook", call);
    const server = receiver.origin.call;
    const servedBy = server?.name === "GetWebhookServer" ? this.managerOf(receiversOf(server)) : undefined;
    return servedBy && name === "Register" ? this.#register(servedBy, "webhook", call) : undefined;
  }

  /** It is the argument of `For`, or from controller-runtime v0.23 the second one of the constructor. */
  #noteWebhookKind(call: ExternalCall): void {
    const made = call.name === "For" ? call.receiver?.lineage.at(-1)?.origin.call : call;
    if (libraryFunction(made?.id)?.creates !== "webhook-builder") return;
    const kinds = objectsIn(call.args[made === call ? 1 : 0]).flatMap(({ type }) => kindOf(type) ?? []);
    this.managerOf(made?.args[0] ?? [])?.webhookKinds.push(...kinds.map((kind) => ({ kind, at: call.at })));
  }

  #register({ handlers }: GoManager, during: Handler["during"], call: ExternalCall): readonly Value[] {
    handlers.push({ during, value: call.args.flat(), step: this.run.path.last });
    return externalResults(call);
  }

  #create(call: ExternalCall): ManagerValue {
    const { run } = this;
    const options = new ManagerOptions(run, call.args[1] ?? unknown(), this.#escaped);
    const value = new ManagerValue(call, this.managers.size, options.uncachedKinds);
    this.managers.set(value, {
      value,
      command: this.#commands.current,
      step: run.path.last,
      cluster: clusterOf(run, call.args[0] ?? []),
      cachesAllNamespaces: options.cachesAllNamespaces,
      handlers: [],
      indexes: [],
      webhookKinds: [],
      starts: [],
      heap: run.heapSnapshot,
    });
    this.schemes.noteManager(value, options);
    this.#electLeader(value, options);
    return value;
  }

  #electLeader(manager: ManagerValue, options: ManagerOptions): void {
    const { run } = this;
    const [holder, ...others] = objectsIn(options.options);
    const at = holder && this.#elections.get(holder);
    const hasLeases = requiresAtLeast(run.frame.file.package.module, CONTROLLER_RUNTIME, "0.7.0");
    if (!at || others.length > 0 || !hasLeases || !options.locksWithLease) return;

    const origin = run.path;
    const [electing, alone] = run.branch(truthOf(readField(run, options.options, "LeaderElection")), manager.at.line);
    run.path = electing;
    for (const verb of electing.scenarios ? (["get", "create", "update"] as const) : []) {
      this.#request({ verb, kind: LEASE, client: "direct", manager: manager.id, helper: "LeaderElection", at });
    }
    run.join(origin, [run.path, alone]);
  }

  /** An index starts an informer for its kind. */
  #index(call: ExternalCall): readonly Value[] {
    const { at, name: helper } = call;
    const source = clientSourceOf(this.run, receiversOf(call));
    const manager = source.manager && this.managers.get(source.manager);
    // Before controller-runtime v0.6 it takes no context.
    const [object, field] = call.args.slice(-3);
    for (const kind of objectsIn(object).map(({ type }) => kindOf(type))) {
      const step = this.#request({ verb: "watch", kind, ...clientOf(source, kind), helper, at });
      manager?.indexes.push({ kind, field: stringIn(field), at, step });
    }
    return [unknown()];
  }

  #request(request: Omit<ApiCall, "onReconciled" | "isBookkeeping" | "via">): Step {
    const call = { ...request, onReconciled: false, isBookkeeping: false, via: this.run.frame.via };
    return this.run.record({ type: "api", call }, call.at);
  }

  override equal(left: Value, right: Value): Truth | undefined {
    return this.flags.equal(left, right) ?? super.equal(left, right);
  }

  override shouldEnter(func: GoFunction, args: readonly Value[], receiver?: Value): boolean {
    return super.shouldEnter(func, args) || mayBearOnSetup(func, args, receiver);
  }

  override isLibrary(id: string): boolean {
    return super.isLibrary(id) || this.schemes.isLibrary(id);
  }

  override global(symbol: GoSymbol): Value | undefined {
    return this.schemes.valueOfGlobal(symbol.id) ?? super.global(symbol);
  }

  beforeStatement(statement: Statement): void {
    this.backgroundLoops.beforeStatement(statement);
  }

  recorded(step: Step): void {
    this.backgroundLoops.recorded(step);
  }

  entered(func: GoFunction): void {
    this.schemes.entered.add(func);
  }

  /** A function that is given a manager or a scheme may set up something new at every call. */
  affectsResult(arg: Value): boolean {
    return arg.some(({ atom }) => atom instanceof ManagerValue || atom instanceof SchemeValue);
  }

  evaluated(expression: Expression, values: readonly Value[]): readonly Value[] | undefined {
    if (expression.kind !== "composite") return this.schemes.evaluated(this.run, expression, values);
    const key = expression.elements.find(({ key }) => key?.kind === "name" && key.name === "LeaderElection")?.key;
    const [object] = objectsIn(values[0]);
    if (key && object) this.#elections.set(object, this.run.frame.file.at(key));
    return undefined;
  }

  assigned(owner: ObjectValue, name: string): void {
    if (name === "LeaderElection") this.#elections.set(owner, this.run.at);
  }
}
