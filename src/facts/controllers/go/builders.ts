// Watches code build controllers: what each reconciles, watches and filters.
import type { GoFunction, GoType } from "../../../lang/go/index.js";
import {
  givenField,
  objectsIn,
  objectsInAll,
  ObjectValue,
  only,
  valuesIn,
  type ExternalCall,
  type Run,
  type Value,
} from "../../../lang/go/interpret/index.js";
import type { Input, Location, Step, Watch } from "../../../model/index.js";
import { kindOf } from "./kinds.js";
import { libraryFunction } from "./libraries.js";

const BUILDER = /^sigs\.k8s\.io\/controller-runtime(\/pkg\/builder)?\.(Typed)?Builder$/;

/** A source that is no watch on a kind, such as a channel, is not listed. */
export interface GoWatch extends Omit<Watch, "kind"> {
  /** Empty if they can't be resolved. */
  readonly types: readonly GoType[];
  /** `For`, `Owns`, `Watches` and so on, and the calls that lead to it. */
  readonly method: string;
  readonly via: readonly Location[];
  readonly predicates: readonly Value[];
  /** What turns its events into requests. */
  readonly handler?: Value;
  /** The cache that a raw source reads. The builder's own watches use the manager's. */
  readonly cache?: Value;
  /** `WithEventFilter` applies to it. */
  readonly isFiltered: boolean;
  /** The latest step of the run that set it up. */
  readonly step: Step;
}

/** One controller, as the code that builds it describes it. */
export interface Setup {
  /** Tells it from the other setups of its tree. */
  readonly key: readonly unknown[];
  /** What its run read. */
  inputs?: Input;
  readonly at: Location;
  /** The function that creates it. */
  readonly home: GoFunction;
  /** The run that built it, whose objects it holds. */
  readonly run: Run;
  readonly step: Step;
  /** The arguments of the call that created it, among which is its manager. */
  readonly args: readonly Value[];
  readonly watches: GoWatch[];
  readonly eventFilters: Value[];
  reconciler?: Value;
  /** A call that we can't follow made or was given the builder, or else got only the built controller. */
  handedTo?: { readonly name: string; readonly beforeBuild: boolean };
  /** The function that the run started from returns it, so a caller may add to it. */
  isReturned?: boolean;
}

export function reconciledTypes({ watches }: Setup): GoType[] {
  return watches.flatMap(({ role, types }) => (role === "for" ? types : []));
}

export class Builders {
  readonly #setups = new Map<ObjectValue, Setup>();

  /** @param start The function that the run starts from. */
  constructor(
    readonly run: Run,
    readonly start: GoFunction,
  ) {}

  get setups(): Setup[] {
    return [...this.#setups.values()];
  }

  setupsIn(values: readonly Value[]): Setup[] {
    return objectsInAll(values).flatMap((object) => this.#setups.get(object) ?? []);
  }

  /** The results of a call, if it creates or configures a controller. */
  call(call: ExternalCall): readonly Value[] | undefined {
    const { id, name, receiver, args } = call;
    const creates = libraryFunction(id)?.creates;
    if (creates === "builder" || creates === "controller") {
      const builder = new ObjectValue({ isSet: true });
      this.#register(builder, call);
      return [only(builder)];
    }
    if (receiver?.origin.call && !this.#setups.has(receiver) && isOnBuilder(call)) {
      const maker = receiver.lineage.findLast(({ origin }) => origin.call)?.origin.call;
      this.#register(receiver, call).handedTo = { name: maker?.name ?? name, beforeBuild: true };
    }
    const own = receiver && this.#setups.get(receiver);
    if (own) {
      this.#configure(own, call);
      return /^(Complete|Watch)$/.test(name) ? [] : [only(receiver)];
    }
    for (const setup of this.setupsIn(args)) setup.handedTo ??= { name, beforeBuild: !setup.reconciler };
    return undefined;
  }

  #register(builder: ObjectValue, { args, at }: ExternalCall): Setup {
    const { run } = this;
    const reconciler = givenField(run, objectsIn(args.at(-1))[0], "Reconciler");
    const home = run.frame.func ?? this.start;
    const key = [this.start.file.path, this.start.chunk.id, this.#setups.size];
    const setup = { key, at, home, run, step: run.path.last, args, watches: [], eventFilters: [], reconciler };
    this.#setups.set(builder, setup);
    return setup;
  }

  #configure(setup: Setup, call: ExternalCall): void {
    const { name, args } = call;
    if (name === "WithEventFilter") setup.eventFilters.push(args[0] ?? []);
    else if (name === "Complete" || name === "Build") setup.reconciler = args.at(-1);
    else if (/^(For|Owns|Watch(es\w*)?)$/.test(name)) this.#addWatch(setup, call);
  }

  #addWatch({ watches }: Setup, { name, args: [first = [], ...rest], at }: ExternalCall): void {
    const [source] = objectsIn(first);
    const made = source?.origin.call?.id?.includes("/pkg/source.") ? source.origin.call : undefined;
    if (/\/source\.(Typed)?Channel$/.test(made?.id ?? source?.typeId ?? "")) return;

    // source.Kind(cache, object, handler, predicates…), or earlier &source.Kind{Type: object}.
    const [cache, object = [], ...inside] = made?.args ?? [undefined, source?.fields.get("Type")?.initial ?? first];
    const options = [...inside, ...rest];
    const [handler] = /^(For|Owns)$/.test(name) ? [] : options.splice(0, 1);
    const enqueuesItself = objectsIn(handler).some(({ typeId }) => /EnqueueRequestForObject$/.test(typeId ?? ""));
    const isPrimary = name === "For" || (enqueuesItself && !watches.some(({ role }) => role === "for"));
    watches.push({
      at,
      method: name,
      via: this.run.frame.via,
      role: isPrimary ? "for" : name === "Owns" ? "owns" : "watches",
      types: objectsIn(object).flatMap(({ type }) => (type && kindOf(type) ? [type] : [])),
      predicates: options.flatMap((option) => predicatesIn(option ?? [])),
      handler,
      cache,
      isFiltered: name !== "Watch" && name !== "WatchesRawSource",
      step: this.run.path.last,
    });
  }
}

function isOnBuilder({ name, receiver, args: [first] }: ExternalCall): boolean {
  if (receiver && isWebhookBuilder(receiver)) return false;
  return BUILDER.test(receiver?.typeId ?? "") || (name === "For" && objectsIn(first).some(({ type }) => kindOf(type)));
}

export function isWebhookBuilder({ lineage }: ObjectValue): boolean {
  return lineage.some(({ origin }) => libraryFunction(origin.call?.id)?.creates === "webhook-builder");
}

/** Unwraps `builder.WithPredicates(…)`, and drops the builder's other options. */
function predicatesIn(option: Value): Value[] {
  return valuesIn(option).flatMap((item) => {
    const origin = objectsIn(item)[0]?.origin;
    if (origin?.call?.name === "WithPredicates") return [...origin.call.args];
    return (origin?.symbol ?? origin?.call?.id)?.includes("/pkg/builder.") ? [] : [item];
  });
}
