// What a predicate does to the events that matter for pause.
import {
  holderOf,
  memberIn,
  newBudget,
  ObjectValue,
  objectsIn,
  only,
  readField,
  ZERO,
  type Atom,
  type ExternalCall,
  type Value,
} from "../../../lang/go/interpret/index.js";
import {
  ALL_SCENARIOS,
  LIVE,
  METADATA_PARTS,
  type Location,
  type MetadataPart,
  type Scenarios,
} from "../../../model/index.js";
import { reconciledTypes, type Setup } from "../../controllers/go/index.js";
import { PAUSED_BY, pausedVariantsOf, UNPAUSED } from "../scenarios.js";
import { PredicateObserver } from "./predicate-observer.js";

export interface EventFilter {
  /** The scenarios in which it drops every update of the event's object. */
  readonly drops: Scenarios;
  readonly dropsAt?: Location;
  /** It is known to drop an update that changes only one of these. */
  readonly ignores?: readonly MetadataPart[];
  /** Where it asks for a new generation. */
  readonly generationAt?: Location;
  /** It is known to pass a change of status. */
  readonly passesStatus?: boolean;
  readonly isUnresolved?: boolean;
}

const OPEN: EventFilter = { drops: 0, passesStatus: true };
const NARROW: EventFilter = { drops: 0 };
const UNRESOLVED: EventFilter = { drops: 0, isUnresolved: true };
const KNOWN_PACKAGE = /^sigs\.k8s\.io\/(cluster-api\/util\/(.+\/)?predicates|controller-runtime\/pkg\/predicate)\./;
/** It passes every change of spec, labels or annotations, paused or not. */
const DESIRED_STATE_CHANGED = /\/crossplane-runtime\/(v\d+\/)?pkg\/resource\.DesiredStateChanged$/;
const MAX_DEPTH = 16;

/** An event passes only if all of the filters pass it. */
export function allOf(filters: readonly EventFilter[]): EventFilter {
  return {
    drops: filters.reduce((all, { drops }) => all | drops, 0),
    dropsAt: filters.find(({ drops }) => drops)?.dropsAt,
    ignores: METADATA_PARTS.filter((part) => filters.some(({ ignores }) => ignores?.includes(part))),
    generationAt: filters.find(({ generationAt }) => generationAt)?.generationAt,
    passesStatus: filters.every(({ passesStatus }) => passesStatus),
    isUnresolved: filters.some(({ isUnresolved }) => isUnresolved),
  };
}

function anyOf(filters: readonly EventFilter[]): EventFilter {
  if (filters.length === 0) return NARROW;
  const ignores = METADATA_PARTS.filter((part) => filters.every((filter) => filter.ignores?.includes(part)));
  const { generationAt, isUnresolved } = allOf(filters);
  return {
    drops: filters.reduce((all, { drops }) => all & drops, ALL_SCENARIOS),
    dropsAt: filters[0]?.dropsAt,
    ignores,
    generationAt: ignores.length > 0 ? generationAt : undefined,
    passesStatus: filters.some(({ passesStatus }) => passesStatus),
    isUnresolved: isUnresolved && filters.every((filter) => filter.isUnresolved || filter.drops),
  };
}

/** Reads the predicates of one setup. */
export class PredicateReader {
  readonly budget = newBudget();

  constructor(readonly setup: Setup) {}

  filterOf(predicates: readonly Value[]): EventFilter {
    return this.#ofAll(predicates, 0);
  }

  #ofAll(predicates: readonly Value[], depth: number): EventFilter {
    return allOf(predicates.flat().map(({ atom }) => this.#of(atom, depth)));
  }

  #of(predicate: Atom, depth: number): EventFilter {
    if (predicate === ZERO) return OPEN;
    this.budget.spend();
    if (!(predicate instanceof ObjectValue) || depth > MAX_DEPTH) return UNRESOLVED;
    const { call, builtAt } = predicate.origin;
    if (call) return this.#madeBy(call, depth);

    const { run } = this.setup;
    const update = memberIn(predicate, "Update");
    if (update?.kind === "method") return this.#handWritten(readField(run, only(predicate), "Update"), builtAt);
    if (update?.kind !== "external") return this.#ofLibraryType(predicate);
    const [embedded] = objectsIn(holderOf(run, predicate, update));
    return embedded && embedded !== predicate ? this.#of(embedded, depth + 1) : UNRESOLVED;
  }

  #ofLibraryType({ typeId = "", origin, fields, lineage }: ObjectValue): EventFilter {
    if (!KNOWN_PACKAGE.test(typeId) || /\.(Typed)?Predicate$/.test(typeId)) return UNRESOLVED;
    if (typeId.endsWith("GenerationChangedPredicate")) {
      return { drops: 0, ignores: METADATA_PARTS, generationAt: origin.builtAt ?? origin.owner?.origin.builtAt };
    }
    if (typeId.endsWith("LabelChangedPredicate")) return { drops: 0, ignores: ["annotations"] };
    if (typeId.endsWith("AnnotationChangedPredicate")) return { drops: 0, ignores: ["labels"] };
    if (!typeId.endsWith("Funcs")) return typeId.endsWith("ResourceVersionChangedPredicate") ? OPEN : NARROW;
    const updateFunc = fields.get("UpdateFunc");
    if (updateFunc) return this.#handWritten(this.setup.run.read(updateFunc), origin.builtAt);
    return lineage.some((object) => object.origin.builtAt) ? OPEN : UNRESOLVED;
  }

  #madeBy({ id = "", name, args, at }: ExternalCall, depth: number): EventFilter {
    if (!KNOWN_PACKAGE.test(id)) return DESIRED_STATE_CHANGED.test(id) ? NARROW : UNRESOLVED;
    if (/^(And|Or|All|Any|TypedAll)$/.test(name)) {
      // Cluster API's combinators take a scheme and a logger first.
      const isPredicate = (arg: Value, index: number) =>
        /^(And|Or)$/.test(name) || index > 1 || objectsIn(arg).some(looksLikePredicate);
      const filters = args.filter(isPredicate).map((arg) => this.#ofAll([arg], depth + 1));
      return /^(Or|Any)$/.test(name) ? anyOf(filters) : allOf(filters);
    }
    if (/^New(Typed)?PredicateFuncs$/.test(name)) return this.#handWritten(args[0] ?? [], at);
    if (name.startsWith("ResourceNotPaused")) return { ...OPEN, drops: PAUSED_BY.annotation, dropsAt: at };
    if (/^Cluster(Unpaused|UpdateUnpaused|CreateNotPaused)/.test(name))
      return { drops: PAUSED_BY.cluster, dropsAt: at };
    if (name === "Not") return this.#ofAll(args, depth + 1).passesStatus ? NARROW : UNRESOLVED;
    return /^(Typed)?Resource(HasFilterLabel|IsChanged|IsNotExternallyManaged)$/.test(name) ? OPEN : NARROW;
  }

  /** A test that lets some events of a paused object through does not pass for one that drops them all. */
  #handWritten(func: Value, at: Location | undefined): EventFilter {
    if (objectsIn(func).length > 0) return UNRESOLVED;
    const first = this.#observer();
    const { yes, no, unresolved } = first.ask(func);
    const drops = pausedVariantsOf(yes & LIVE) & ~yes;
    const mayDrop = no & ~pausedVariantsOf(no) & LIVE & ~UNPAUSED;
    const filter = drops ? { drops, dropsAt: at } : unresolved || mayDrop ? UNRESOLVED : NARROW;

    const dropping = METADATA_PARTS.map((part) => this.#observer(part)).filter(
      (observer) => !((first.readsMetadata ? observer.ask(func).yes : yes) & UNPAUSED & LIVE),
    );
    const generationAt = dropping.some(({ readsGeneration }) => readsGeneration) ? at : undefined;
    return { ...filter, ignores: dropping.flatMap(({ changed }) => changed ?? []), generationAt };
  }

  #observer(changed?: MetadataPart): PredicateObserver {
    const { setup, budget } = this;
    const options = { budget, heap: setup.run.heapSnapshot };
    return new PredicateObserver(setup.home.file, reconciledTypes(setup), options, changed);
  }
}

function looksLikePredicate({ origin, typeId }: ObjectValue): boolean {
  return KNOWN_PACKAGE.test(origin.call?.id ?? typeId ?? "") || origin.builtAt !== undefined;
}
