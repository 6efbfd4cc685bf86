// Watches code build webhooks and register them with a webhook server.
import type { Call, GoFunction, GoType } from "../../lang/go/index.js";
import {
  externalResults,
  objectsIn,
  objectsInAll,
  ObjectValue,
  only,
  type ExternalCall,
  type Value,
} from "../../lang/go/interpret/index.js";
import type { Location } from "../../model/index.js";
import {
  CONTROLLER_RUNTIME,
  isManager,
  isNamedInert,
  libraryFunction,
  packageOf,
  packagesOf,
} from "../controllers/go/index.js";
import { CodeObserver, objectsGivenTo } from "./code-observer.js";
import type { Code } from "./reach.js";

/** The code to start from, and then the functions that lead from it to a setup. */
export type Chain = readonly [Code, ...Code[]];

export type HandlerName = "defaulter" | "validator";

/** Where some webhook is set up. */
interface Site {
  readonly at: Location;
  readonly syntax: Call | undefined;
  /** The function that holds the call. */
  readonly home: GoFunction | undefined;
}

export interface WebhookBuilder extends Site {
  object?: Value;
  /** Those that it is given on any path. */
  readonly handlers: Set<HandlerName>;
  readonly customPaths: CustomPath[];
  isCompleted?: boolean;
}

export interface CustomPath {
  /** Absent if it is for both. */
  readonly handler?: HandlerName;
  readonly path: Value;
  /** It is in the builder's own chain of calls, so no condition can keep the usual path. */
  readonly isCertain: boolean;
}

/** Its path is empty if the server goes to code that may register any. */
export interface Registration extends Site {
  readonly path: Value;
}

/** A call of a library that is given a manager, and may set up webhooks for the other things that it is given. */
export interface HandOver {
  readonly name: string;
  readonly at: Location;
  readonly types: readonly GoType[];
}

const WEBHOOK_PACKAGE = `${CONTROLLER_RUNTIME}/pkg/webhook`;
/** A path or an object may come from a helper. One that is longer, or further off, does something else. */
const MAX_HELPER_LENGTH = 1500;
const MAX_HELPER_DEPTH = 3;

export class WebhookObserver extends CodeObserver {
  readonly sites: (WebhookBuilder | Registration)[] = [];
  readonly handOvers: HandOver[] = [];
  readonly #builders = new Map<ObjectValue, WebhookBuilder>();

  constructor(readonly chain: Chain) {
    super(chain[0].file);
  }

  shouldEnter(func: GoFunction, args: readonly Value[]): boolean {
    if (this.chain.includes(func) || args.some((arg) => this.#holdsSetup(arg))) return true;
    const isNear = this.run.frame.via.length < this.chain.length + MAX_HELPER_DEPTH;
    return isNear && func.text.length <= MAX_HELPER_LENGTH && !objectsInAll(args).some(isManager);
  }

  affectsResult(arg: Value): boolean {
    return this.#holdsSetup(arg) || objectsIn(arg).some(isManager);
  }

  #holdsSetup(arg: Value): boolean {
    return objectsIn(arg).some((object) => this.#builders.has(object) || isServer(object));
  }

  override call(call: ExternalCall): readonly Value[] | undefined {
    const { id, name, receiver, args, at, syntax } = call;
    const site = { at, syntax, home: this.run.frame.func };
    if (libraryFunction(id)?.creates === "webhook-builder") {
      const value = new ObjectValue({ isSet: true });
      // From controller-runtime v0.23 the constructor takes the object.
      const builder = { ...site, object: args[1], handlers: new Set<HandlerName>(), customPaths: [] };
      this.#builders.set(value, builder);
      this.sites.push(builder);
      return [only(value)];
    }
    const builder = receiver && this.#builders.get(receiver);
    if (builder) {
      configure(builder, call);
      return name === "Complete" ? externalResults(call) : [only(receiver)];
    }

    if (isRegistration(call)) this.sites.push({ ...site, path: args[0] ?? [] });
    else if (name === "WebhookMux") this.sites.push({ ...site, path: [] });
    else if (mayServe(call)) this.#noteHandOver(call, site);
    return super.call(call);
  }

  #noteHandOver(call: ExternalCall, site: Site): void {
    const given = objectsGivenTo(this.run, call);
    if (given.some(isServer)) this.sites.push({ ...site, path: [] });

    // `lib.Setup(mgr, &Foo{})`, or `lib.NewWebhook(mgr).For(&Foo{})`.
    const makers = call.receiver?.lineage.flatMap(({ origin }) => origin.call ?? []) ?? [];
    if (makers.some(({ id }) => libraryFunction(id))) return;
    if (![...given, ...makers.flatMap(({ args }) => objectsInAll(args))].some(isManager)) return;
    this.handOvers.push({ name: call.name, at: call.at, types: given.flatMap(({ type }) => type ?? []) });
  }
}

function configure(builder: WebhookBuilder, { name, args: [first = []], syntax }: ExternalCall): void {
  const handler = /Defaulter/.test(name) ? "defaulter" : /Validator/.test(name) ? "validator" : undefined;
  if (name === "For") builder.object = first;
  else if (name === "Complete") builder.isCompleted = true;
  else if (name.endsWith("CustomPath")) {
    builder.customPaths.push({ handler, path: first, isCertain: firstCallOf(syntax) === builder.syntax });
  } else if (handler) builder.handlers.add(handler);
}

/** `a()` of `a().b().c()`. */
function firstCallOf(call: Call | undefined): Call | undefined {
  const receiver = call?.callee.kind === "selector" ? call.callee.operand : undefined;
  return receiver?.kind === "call" ? firstCallOf(receiver) : call;
}

function isServer({ origin: { call }, typeId = "" }: ObjectValue): boolean {
  if (call?.name === "GetWebhookServer" || call?.id === `${WEBHOOK_PACKAGE}.NewServer`) return true;
  return typeId === `${WEBHOOK_PACKAGE}.Server` || typeId === `${WEBHOOK_PACKAGE}.DefaultServer`;
}

/** An interface of the repository may hide the server, and then the handler tells. */
function isRegistration({ name, receiver, args }: ExternalCall): boolean {
  if (name !== "Register" || !receiver || args.length !== 2) return false;
  const isHandler = ({ origin, typeId }: ObjectValue) => (origin.call?.id ?? typeId)?.startsWith(WEBHOOK_PACKAGE);
  return isServer(receiver) || objectsIn(args[1]).some(isHandler);
}

/** controller-runtime serves no webhook but through its builder, and the standard library none at all. */
function mayServe({ id, name, receiver }: ExternalCall): boolean {
  if (isNamedInert(name) && !name.startsWith("With")) return false;
  const packages = receiver ? packagesOf(receiver, name) : [packageOf(id ?? "")];
  const isKnown = (path: string) => path.startsWith(CONTROLLER_RUNTIME) || !/^[^/]*\./.test(path);
  return !libraryFunction(id) && (packages.length === 0 || !packages.every(isKnown));
}
