// Puts a manager's scheme into the model: what start-up adds, and what other code of the program may.
import {
  lastName,
  symbolOf,
  typeOf,
  walk,
  type Expression,
  type GoFunction,
  type GoSymbol,
} from "../../lang/go/index.js";
import { isolated, type ExternalCall, type Heap, type Value } from "../../lang/go/interpret/index.js";
import {
  addsPackage,
  BUILT_IN_PACKAGES,
  once,
  type Location,
  type Scheme,
  type Unresolved,
} from "../../model/index.js";
import { attempt, kindOf } from "../controllers/go/index.js";
import { CodeObserver } from "./code-observer.js";
import { bodyOf, reachFrom, type Code, type Reach } from "./reach.js";
import { editsToAdd } from "./scheme-fix.js";
import { isAdderName, isPackageAdder, packageAddedBy, SchemeValue } from "./scheme-values.js";
import type { Addition, Schemes } from "./schemes.js";
import type { GoManager, StartUp } from "./start-up.js";

const ADDITION_MARKERS = ["AddToScheme", ".Install", "AddKnownType", "SchemeBuilder", ".Register("];
const MAX_HELPER_DEPTH = 3;

/** An addition in code that start-up was not seen to run. */
type StrayAddition = Addition & { readonly code: Code };

/** Describes the schemes of one program's managers. */
export class SchemeSurvey {
  readonly #reach: Reach;
  readonly #atStartUp: readonly Addition[];

  constructor(readonly startUp: StartUp) {
    this.#reach = reachFrom(startUp.program);
    this.#atStartUp = [...startUp.schemes.additions];
  }

  describe({ value: manager }: GoManager): Scheme {
    const { global, ofManagers } = this.startUp.schemes;
    const schemes = ofManagers.get(manager)?.map(({ atom }) => atom);
    if (!schemes?.every((scheme) => scheme instanceof SchemeValue)) {
      const gap = doubt("the manager's scheme can't be resolved", manager.at);
      return { at: manager.at, items: [], unresolved: [gap], mayAlsoHold: () => gap, editsToAdd: () => undefined };
    }

    const own = this.#atStartUp.filter(({ scheme }) => scheme && schemes.includes(scheme));
    const added = own.filter((addition) => "package" in addition);
    const mentions = added.flatMap(({ mention }) => mention ?? []);
    const builtIn = schemes.includes(global) ? [{ package: BUILT_IN_PACKAGES, at: manager.at }] : [];
    return {
      at: added.findLast(({ mention }) => mention)?.at ?? added.at(-1)?.at ?? schemes[0]?.at ?? manager.at,
      items: [...builtIn, ...added.map((addition) => ({ package: addition.package, at: addition.at }))],
      unresolved: [],
      mayAlsoHold: (path) => this.#doubtAbout(path, schemes, manager.at),
      editsToAdd: (path) => editsToAdd(path, mentions),
    };
  }

  #doubtAbout(path: string, schemes: readonly SchemeValue[], at: Location): Unresolved | undefined {
    const isOwn = this.startUp.program.main.file.package.imported(path) !== undefined;
    if (!isOwn && schemes.includes(this.startUp.schemes.global)) {
      return doubt("the manager uses client-go's global scheme, which any dependency may add to", at);
    }
    const isOurs = ({ scheme }: Addition) => scheme !== undefined && schemes.includes(scheme);
    // A function that can't be resolved may be any of those that were seen to fill another scheme.
    const mayGoAnywhere = this.#atStartUp.some(
      (each) => isOurs(each) && "by" in each && each.by === "unresolved-function",
    );
    const mayAdd = (addition: Addition): boolean => {
      const counts = isOurs(addition) || !addition.scheme;
      if ("package" in addition) return addsPackage(addition.package, path) && (counts || mayGoAnywhere);
      return addition.by === "unresolved-types" ? isOurs(addition) : counts && !isOwn;
    };
    const isReached = ({ code }: StrayAddition) => code.kind === "var" || this.#reach.has(code);
    const addition = this.#atStartUp.find(mayAdd) ?? this.#strays().find((each) => mayAdd(each) && isReached(each));
    return addition && doubt(reasonFor(addition), addition.at);
  }

  /** Each function that start-up did not enter is followed by itself. What even that passes over may go to any scheme. */
  readonly #strays = once((): StrayAddition[] => {
    const { schemes, managers, run } = this.startUp;
    const heap = [...managers.values()].at(-1)?.heap ?? run.heapSnapshot;
    const holders = [...new Set(ADDITION_MARKERS.flatMap((marker) => this.#reach.codeMentioning(marker)))];
    const followed = holders.flatMap((code) => {
      if (code.kind !== "func" || schemes.entered.has(code)) return [];
      const before = schemes.additions.length;
      attempt(() => isolated(() => new SchemeObserver(code, schemes, { heap }).follow(code)));
      return schemes.additions.slice(before).map((addition) => ({ ...addition, code }));
    });
    const passedOver = holders.flatMap((code) => unappliedIn(code, schemes));
    // What an API package does to register its own types counts only when somebody calls its `AddToScheme`.
    const isOwnRegistration = (addition: StrayAddition) =>
      !addition.scheme && "package" in addition && addition.package === addition.code.file.package.importPath;
    return [...followed, ...passedOver].filter((addition) => !isOwnRegistration(addition));
  });
}

function doubt(reason: string, at: Location): Unresolved {
  return { at, reason, mayHide: ["call"] };
}

function reasonFor(addition: Addition): string {
  if ("package" in addition) return "it is added to a scheme that may be the manager's";
  if (addition.by === "unresolved-types") return `${addition.name} is given types that can't be resolved`;
  return `${addition.name} may add it to the manager's scheme`;
}

function unappliedIn(code: Code, { applied }: Schemes): StrayAddition[] {
  const { file } = code;
  const additions: StrayAddition[] = [];
  walk(bodyOf(code), (node) => {
    if ((node.kind !== "call" && node.kind !== "selector") || applied.has(node)) return;
    const where = { code, scheme: undefined, at: file.at(node) };
    if (node.kind === "call") {
      const objects = /^(AddKnownType\w*|Register)$/.test(lastName(node.callee) ?? "") ? node.args : [];
      const paths = objects.flatMap((object) =>
        isLiteral(object) ? (kindOf(typeOf(file, object))?.package ?? []) : [],
      );
      additions.push(...paths.map((path) => ({ ...where, package: path })));
      return;
    }
    const symbol = isAdderName(node.name) ? symbolOf(file, node) : undefined;
    if (!symbol || !(symbol.declaration ?? isPackageAdder(symbol))) return;
    const path = packageAddedBy(symbol);
    if (path !== undefined) additions.push({ ...where, package: path });
    else if (!symbol.declaration) additions.push({ ...where, by: "library", name: symbol.id });
  });
  return additions;
}

function isLiteral(expression: Expression): boolean {
  return expression.kind === "unary" && expression.operand.kind === "composite";
}

class SchemeObserver extends CodeObserver {
  constructor(
    readonly start: GoFunction,
    readonly schemes: Schemes,
    options: { heap: Heap },
  ) {
    super(start.file, options);
  }

  shouldEnter(func: GoFunction): boolean {
    return func === this.start || (this.run.frame.via.length < MAX_HELPER_DEPTH && func.mentions(/^[^{]*[sS]cheme/));
  }

  override isLibrary(id: string): boolean {
    return super.isLibrary(id) || this.schemes.isLibrary(id);
  }

  override global(symbol: GoSymbol): Value | undefined {
    return this.schemes.valueOfGlobal(symbol.id) ?? super.global(symbol);
  }

  override evaluated(expression: Expression, values: readonly Value[]): readonly Value[] | undefined {
    return this.schemes.evaluated(this.run, expression, values) ?? super.evaluated(expression, values);
  }

  override call(call: ExternalCall): readonly Value[] | undefined {
    const results = this.schemes.call(this.run, call);
    if (!results) this.schemes.noteHandOver(this.run, call);
    return results ?? super.call(call);
  }
}
