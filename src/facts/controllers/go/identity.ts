// What a controller is called, and what it reconciles. Wrappers and shared bases make both take a short run.
import { memberOf, receiverTypeOf, type GoFile, type GoFunction, type GoType } from "../../../lang/go/index.js";
import {
  FunctionValue,
  isolated,
  memberIn,
  objectsIn,
  soleAtom,
  type Heap,
  type Value,
} from "../../../lang/go/interpret/index.js";
import { noteInput, recordInputs, type Input, type Location } from "../../../model/index.js";
import { reconciledTypes, type Setup } from "./builders.js";
import { entryOf } from "./entry.js";
import { KeyHandler } from "./keys.js";
import { attempt } from "./limits.js";
import { Probe } from "./probe.js";
import { StageFinder } from "./stage-finder.js";

/** What a reconciler is called, and the function that findings sit on. */
export interface Identity {
  readonly name: string;
  readonly at: Location;
  readonly file: GoFile;
  readonly method?: GoFunction;
}

/** How a client-go controller gets its keys. */
export interface Worker {
  readonly func: GoFunction;
  /** A function that the worker asks about each key first, and that may keep some from the handler. */
  readonly screen?: string;
}

/** A reconciler, with all that it takes to follow a request through it. */
export interface GoController extends Identity {
  readonly reconciler: Value;
  readonly setup?: Setup;
  /** A client-go controller has this instead. */
  readonly worker?: Worker;
  /** What its setup left in the reconciler. */
  readonly heap?: Heap;
  /** What it reconciles. A setup may choose between several. */
  readonly types: readonly GoType[];
  /** Every `Reconcile` method that a request passes through. */
  readonly methods: readonly GoFunction[];
  /** It passes the request to a `reconcile.Reconciler` that it was given. */
  readonly wraps: boolean;
  /** Tells it from the other controllers of its tree. */
  readonly key: readonly unknown[];
  /** What making it read, its setup included. */
  readonly inputs: Input | undefined;
}

export function identityOfMethod(method: GoFunction, name = method.receiver ?? method.name): Identity {
  return { name, at: method.file.at(method), file: method.file, method };
}

/** The outermost reconciler of a setup. Undefined if it is none of the repository's. */
export function outermostOf(setup: Setup): Identity | undefined {
  return isolated(() => findOutermost(setup));
}

function findOutermost({ reconciler = [], run, home }: Setup): Identity | undefined {
  const [first] = entryOf(run, reconciler).func;
  const [registered] = objectsIn(reconciler);
  if (first?.atom instanceof FunctionValue) {
    const { target } = first.atom;
    if ("literal" in target) {
      return { name: (target.outer.func ?? home).name, at: target.file.at(target.literal), file: target.file };
    }
    // A promoted method goes by the name of the type that was registered.
    const isOwner = registered?.type?.kind === "named" && memberIn(registered, "Reconcile")?.kind === "method";
    return identityOfMethod(target.func, isOwner ? registered.type.name : undefined);
  }
  const declaration = registered?.type?.kind === "named" ? registered.type.declaration : undefined;
  if (declaration?.type.kind !== "structType") return undefined;
  return { name: declaration.name, at: declaration.file.at(declaration), file: declaration.file };
}

interface Search {
  readonly setup?: Setup;
  /** By default, what the setup's run left at its end. */
  readonly heap?: Heap;
  /** Also find the `Reconcile` methods that are called from deep within a pass. */
  readonly seeksStages?: boolean;
}

export function identify(reconciler: Value, outermost: Identity, search: Search): GoController {
  const { name, at, method } = outermost;
  const handler = soleAtom(reconciler);
  const keyPositions = handler instanceof KeyHandler ? handler.keyPositions : undefined;
  const key = [name, at, method !== undefined, keyPositions, search.setup?.key, search.heap !== undefined];
  const { result, inputs } = recordInputs(() => {
    noteInput(search.setup?.inputs);
    return isolated(() => probe(reconciler, outermost, search));
  });
  return { ...result, key, inputs };
}

/**
 * Does a task on a controller, unless an earlier tree's result holds. No task sees what another did to the heap.
 * @param task Its name, and all that it is given besides the controller.
 */
export function perController<T>({ file, key, inputs }: GoController, task: readonly unknown[], work: () => T): T {
  return file.package.program.scan.reuse([task, key], () => {
    noteInput(inputs);
    return isolated(work);
  });
}

function probe(reconciler: Value, outermost: Identity, search: Search): Omit<GoController, "key" | "inputs"> {
  const { setup, heap = setup?.run.heapSnapshot, seeksStages } = search;
  const watched = setup ? reconciledTypes(setup) : [];
  const Observer = seeksStages ? StageFinder : Probe;
  const observer = new Observer(outermost.file, watched, { heap });
  // A run that a family makes later meets the same limit, and reports it.
  attempt(() => observer.follow(reconciler));
  const methods = [...observer.reconcileMethods];
  const identity = setup ? innermostOf(setup, outermost, methods) : outermost;
  return { ...identity, reconciler, setup, heap, types: observer.reconciled.types, methods, wraps: observer.wraps };
}

/** Among wrappers, the real reconciler is the one that sets the controller up, or else the innermost. */
function innermostOf({ home }: Setup, outermost: Identity, methods: readonly GoFunction[]): Identity {
  const owner = receiverTypeOf(home);
  const own = owner && memberOf(owner, "Reconcile");
  if (own?.kind === "method" && methods.includes(own.func)) return identityOfMethod(own.func, owner?.name);
  const innermost = methods.at(-1);
  return innermost && innermost !== outermost.method ? identityOfMethod(innermost) : outermost;
}
