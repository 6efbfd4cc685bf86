// Finds the functions that set controllers up, and follows each from as far out as it takes.
import {
  isGenerated,
  leadingTo,
  referencesTo,
  symbolFor,
  type GoFunction,
  type GoPackage,
  type GoProgram,
} from "../../../lang/go/index.js";
import { callFunction, isolated, objectsIn, type ExternalCall, type Value } from "../../../lang/go/interpret/index.js";
import { recordInputs, remember } from "../../../model/index.js";
import { Builders, type Setup } from "./builders.js";
import { mayCarryValues } from "./carriers.js";
import { entryOf } from "./entry.js";
import { libraryFunction } from "./libraries.js";
import { LibraryObserver } from "./library-observer.js";
import { attempt } from "./limits.js";

/** The last two find a builder that outside code began. The second lacks a letter, to suit any import alias. */
const SETUP_MARKERS = ["ControllerManagedBy", "ontroller.New", "AsReconciler", "For(&"];
/** Not `isEnabledFor(&obj)`. */
const SETS_UP = /ControllerManagedBy|ontroller\.New|AsReconciler|\bFor\(&/;
const MAX_CALLER_LEVELS = 3;

export interface Setups {
  readonly setups: readonly Setup[];
  /** Some setup function does not parse or is past a limit, so it may set up anything. */
  readonly isAnyUnread: boolean;
}

/** `methods` are the `Reconcile` methods under review. A setup in excluded or generated code counts if it may be theirs. */
export function findSetups(program: GoProgram, methods: readonly GoFunction[]): Setups {
  const byFunction = new Map<GoFunction, readonly Setup[] | undefined>();
  const builtBy = (func: GoFunction) => remember(byFunction, func, () => follow(func)) ?? [];
  /** A helper may get its reconciler or its kind from its callers, or leave the rest to them. */
  const complete = (home: GoFunction, from: GoFunction, level: number): readonly Setup[] => {
    const own = builtBy(from).filter((setup) => setup.home === home);
    if (isolated(() => own.every(isComplete)) || level === MAX_CALLER_LEVELS) return own;
    const callers = new Set(referencesTo(from).map((reference) => reference.from));
    const fuller = [...callers].flatMap((caller) => complete(home, caller, level + 1));
    return fuller.length > 0 ? fuller : own;
  };
  const homes = setupFunctionsIn(program, methods).filter((func) => !libraryFunction(symbolFor(func).id));
  const setups = [...new Set(homes.flatMap((home) => complete(home, home, 0)))];
  return { setups, isAnyUnread: [...byFunction.values()].includes(undefined) };
}

function setupFunctionsIn(program: GoProgram, methods: readonly GoFunction[]): GoFunction[] {
  const isReviewed = ({ file }: GoFunction) => !isGenerated(file.source) && !program.scan.isExcluded(file.path);
  const homes = new Set<GoPackage | undefined>(methods.map(({ file }) => file.package));
  const importsOne = ({ file }: GoFunction) =>
    file.outline.imports.some(({ path }) => homes.has(file.package.imported(path)));
  return program
    .allFunctionsMentioning(SETUP_MARKERS, { generated: true })
    .filter((func) => func.mentions(SETS_UP))
    .filter((func) => isReviewed(func) || homes.has(func.file.package) || importsOne(func));
}

class SetupObserver extends LibraryObserver {
  readonly builders: Builders;

  constructor(func: GoFunction) {
    super(func.file);
    this.builders = new Builders(this.run, func);
  }

  override call(call: ExternalCall): readonly Value[] | undefined {
    return this.builders.call(call) ?? super.call(call);
  }

  /** A goroutine may add a watch once its CRD exists. Most are loops that set up nothing. */
  shouldEnter(func: GoFunction, args: readonly Value[]): boolean {
    const isInGoroutine = this.run.frames.some(({ statement }) => statement?.kind === "go");
    return !isInGoroutine || mayCarryValues(func, args) || maySetUp(func);
  }
}

const maySetUp = leadingTo((func) => func.mentions(SETS_UP) || func.mentions(/\.(Watch\w*|Owns|Complete|Build)\(/));

function follow(func: GoFunction): Setup[] | undefined {
  if (!func.syntax) return undefined;
  const { run, builders } = new SetupObserver(func);
  const { result: followed, inputs } = recordInputs(() => attempt(() => callFunction(run, func)));
  const { result, limit } = followed;
  if (!result) {
    const { file, name, line } = func;
    file.package.program.scan.skipPastLimit(file.path, `holds ${name} at line ${line}, and ${limit}`);
    return undefined;
  }
  for (const setup of builders.setupsIn(result)) setup.isReturned = true;
  for (const setup of builders.setups) setup.inputs = inputs;
  return builders.setups;
}

function isComplete({ reconciler, run, watches, eventFilters, isReturned }: Setup): boolean {
  if (!reconciler || isReturned) return false;
  const primaries = watches.filter(({ role }) => role === "for");
  const isStruct = objectsIn(reconciler).some(
    ({ type }) => type?.kind === "named" && type.declaration?.type.kind === "structType",
  );
  return (
    (isStruct || !comesFromCaller(reconciler) || entryOf(run, reconciler).func.length > 0) &&
    primaries.every(({ types }) => types.length > 0) &&
    ![...eventFilters, ...primaries.flatMap(({ predicates }) => predicates)].some(comesFromCaller)
  );
}

/** A parameter or a part of one, as opposed to anything that the run saw being made. */
function comesFromCaller(value: Value): boolean {
  return objectsIn(value).some(({ lineage }) =>
    lineage.every(({ origin }) => !origin.call && !origin.builtAt && !origin.symbol),
  );
}
