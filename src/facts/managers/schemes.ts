// Watches a program create schemes and add packages to them.
import { symbolOf, type Expression, type GoFunction } from "../../lang/go/index.js";
import {
  callValue,
  evaluate,
  externalResults,
  FunctionValue,
  ListValue,
  mayBeFunction,
  objectsIn,
  objectsInAll,
  ObjectValue,
  only,
  receiversOf,
  valuesIn,
  ZERO,
  type Atom,
  type ExternalCall,
  type Run,
  type Value,
} from "../../lang/go/interpret/index.js";
import { remember, type Location } from "../../model/index.js";
import { clientSourceOf, isNamedInert, kindOf, managerIn, packagesOf } from "../controllers/go/index.js";
import { objectsGivenTo } from "./code-observer.js";
import type { ManagerOptions } from "./options.js";
import {
  BuilderAdder,
  CLIENT_GO_SCHEME,
  isAdderName,
  isPackageAdder,
  PackageAdder,
  packageAddedBy,
  SchemeValue,
  type Mention,
} from "./scheme-values.js";

/** What is added, or else how much may be. */
export type Added =
  | { readonly package: string; readonly mention?: Mention }
  /** A library can add only other projects' packages. A function of the repository adds those that it names. */
  | { readonly by: "library" | "unresolved-function" | "unresolved-types"; readonly name: string };

export type Addition = Added & {
  /** Absent if it can't be resolved. */
  readonly scheme: SchemeValue | undefined;
  readonly at: Location;
};

const RUNTIME = "k8s.io/apimachinery/pkg/runtime";
const BUILDER_TYPE = /^k8s\.io\/apimachinery\/pkg\/runtime\.SchemeBuilder$|\/pkg\/(runtime\/)?scheme\.Builder$/;
/** These only read a scheme that they are given. The last is the standard library. */
const READERS =
  /^(sigs\.k8s\.io\/(controller-runtime|cluster-api\/(exp\/)?util)|k8s\.io\/(apimachinery|client-go)|[^./]+)(\/|$)/;
const MAX_NESTED_BUILDERS = 8;

/** One for a program. Its runs share it, and call its hooks from their own. */
export class Schemes {
  readonly global = new SchemeValue();
  readonly additions: Addition[] = [];
  /** The calls and mentions whose scheme some run has seen. */
  readonly applied = new Set<Expression | undefined>();
  readonly entered = new Set<GoFunction>();
  /** What each manager's options give it. A manager is missing if they can't be resolved. */
  readonly ofManagers = new Map<ObjectValue, Value>();
  /** What `Register` has put into each scheme builder. */
  readonly #registered = new Map<Atom, Value[]>();

  /** An API package's `AddToScheme` lists its own types and conversions, which is long and tells nothing. */
  isLibrary(id: string): boolean {
    return /\/v\d\w*\.(AddToScheme|Install)$/.test(id);
  }

  valueOfGlobal(id: string): Value | undefined {
    return id === `${CLIENT_GO_SCHEME}.Scheme` ? only(this.global) : undefined;
  }

  /** Its client and its cache use its scheme, unless the options give them another. */
  noteManager(manager: ObjectValue, options: ManagerOptions): void {
    const scheme = options.valueAt("Scheme");
    const others = ["Client.Scheme", "Cache.Scheme"].flatMap((path) => options.valueAt(path) ?? []);
    if (scheme && others.every((other) => scheme.some(({ atom }) => atom === other.atom))) {
      this.ofManagers.set(manager, scheme.length > 0 ? scheme : only(this.global));
    }
  }

  /** The value of an expression that names a function which fills a scheme. */
  evaluated(run: Run, syntax: Expression, [value = []]: readonly Value[]): readonly Value[] | undefined {
    if ((syntax.kind !== "name" && syntax.kind !== "selector") || !isAdderName(syntax.name)) return undefined;
    const { file, func } = run.frame;
    const symbol = symbolOf(file, syntax);
    if (symbol) return isPackageAdder(symbol) ? [only(new PackageAdder(symbol, { file, func, syntax }))] : undefined;
    const isDeclared = mayBeFunction(value);
    const builder = syntax.name === "AddToScheme" && !isDeclared ? builderOf(run, syntax) : undefined;
    return builder && [only(new BuilderAdder(builder))];
  }

  /** The results of a call, if it creates a scheme, gives one or fills one. */
  call(run: Run, call: ExternalCall): readonly Value[] | undefined {
    const { id, name, receiver, args } = call;
    if (id === `${RUNTIME}.NewScheme`) return [only(new SchemeValue(call.at))];
    if (id === `${RUNTIME}.NewSchemeBuilder`) return externalResults(call);
    if (receiver && args.length === 0 && (name === "GetScheme" || name === "Scheme")) return this.#schemeOf(run, call);
    if (receiver && name.startsWith("AddKnownType")) {
      this.applied.add(call.syntax);
      for (const object of args.slice(1)) this.#addTypes(run, object, receiversOf(call), call);
      return [];
    }
    const builder = name === "Register" && call.syntax ? builderOf(run, call.syntax.callee) : undefined;
    if (builder) return this.#register(run, builder, call);

    const adder = this.#adderOf(run, call);
    if (adder) this.#apply(run, adder, call, 0);
    return adder && externalResults(call);
  }

  #schemeOf(run: Run, call: ExternalCall): readonly Value[] | undefined {
    const owner = receiversOf(call);
    const manager = managerIn(run, owner) ?? clientSourceOf(run, owner, call.name).manager;
    const scheme = manager && this.ofManagers.get(manager);
    return scheme && [scheme];
  }

  #adderOf(run: Run, call: ExternalCall): Value | undefined {
    const { syntax, args, name } = call;
    if (!syntax || args.length !== 1) return undefined;
    const called = receiversOf(call);
    if (objectsIn(called).some(isAdder)) return called;
    return isAdderName(name) ? this.evaluated(run, syntax.callee, [])?.[0] : undefined;
  }

  /** A package's own builder stands for that package. Where else it goes is not tracked, so neither is the rest. */
  #register(run: Run, builder: Value, call: ExternalCall): readonly Value[] {
    this.applied.add(call.syntax);
    for (const { atom } of builder) {
      if (!(atom instanceof PackageAdder)) remember(this.#registered, atom, () => []).push(...call.args);
      else {
        this.applied.add(atom.mention.syntax);
        const foreign = objectsInAll(call.args).flatMap(({ type }) => kindOf(type)?.package ?? []);
        for (const path of foreign) if (path !== atom.symbol.path) this.#add([], { package: path }, run.at);
      }
    }
    return [builder];
  }

  /** Gives the call's scheme to each function that a value may be or hold. */
  #apply(run: Run, adder: Value, call: ExternalCall, depth: number): void {
    const [scheme = []] = call.args;
    for (const { atom } of depth < MAX_NESTED_BUILDERS ? adder : []) {
      const parts = [...partsOfBuilder(atom), ...(this.#registered.get(atom) ?? [])];
      for (const part of parts) this.#apply(run, part, call, depth + 1);

      if (atom instanceof FunctionValue) callValue(run, only(atom), [scheme], false);
      else if (atom instanceof PackageAdder) this.#addPackage(atom, scheme);
      else if (atom instanceof ObjectValue && !(atom instanceof BuilderAdder) && !isBuilder(atom)) {
        if (atom.origin.builtAt) this.#addTypes(run, only(atom), scheme, call);
        else
          this.#add(scheme, { by: atom.origin.symbol ? "library" : "unresolved-function", name: call.name }, call.at);
      }
    }
  }

  #addPackage({ symbol, mention }: PackageAdder, scheme: Value): void {
    const at = mention.file.at(mention.syntax);
    const path = packageAddedBy(symbol);
    this.applied.add(mention.syntax);
    this.#add(scheme, { package: path ?? symbol.path, mention }, at);
    if (path === undefined) this.#add(scheme, { by: "library", name: symbol.id }, at);
  }

  #addTypes(run: Run, objects: Value, scheme: Value, { name, at }: ExternalCall): void {
    for (const { type } of valuesIn(objects).flatMap(objectsIn)) {
      const path = kindOf(type)?.package;
      const isOfLibrary =
        type?.kind === "named" && type.path.startsWith("k8s.io/apimachinery/") && type.name !== "Object";
      if (path !== undefined) this.#add(scheme, { package: path }, at);
      else if (!isOfLibrary) {
        // A package that registers a list of its own types is the likeliest.
        this.#add(scheme, { package: run.frame.file.package.importPath }, at);
        this.#add(scheme, { by: "unresolved-types", name }, at);
      }
    }
  }

  /** For any other call, which may fill a scheme that it is given. */
  noteHandOver(run: Run, call: ExternalCall): void {
    const { id = "", name, receiver, isUnresolved } = call;
    if (isNamedInert(name) && !name.startsWith("With")) return;
    const schemes = objectsGivenTo(run, call).filter((object) => object instanceof SchemeValue);
    if (schemes.length === 0) return;
    const packages = receiver ? packagesOf(receiver, name) : [id.slice(0, id.lastIndexOf("."))];
    if (!isUnresolved && packages.length > 0 && packages.every((path) => READERS.test(path))) return;
    this.#add(
      schemes.flatMap(only),
      { by: isUnresolved ? "unresolved-function" : "library", name: id || name },
      call.at,
    );
  }

  #add(value: Value, added: Added, at: Location): void {
    const atoms = value.filter(({ atom }) => atom !== ZERO).map(({ atom }) => atom);
    const schemes = atoms.map((atom) => (atom instanceof SchemeValue ? atom : undefined));
    for (const scheme of new Set(schemes.length > 0 ? schemes : [undefined]))
      this.additions.push({ ...added, scheme, at });
  }
}

function isAdder(atom: Atom): boolean {
  return atom instanceof PackageAdder || atom instanceof BuilderAdder;
}

function isBuilder(atom: Atom): boolean {
  if (!(atom instanceof ObjectValue)) return atom instanceof ListValue;
  const { origin, typeId = "" } = atom;
  return atom instanceof PackageAdder || origin.call?.id === `${RUNTIME}.NewSchemeBuilder` || BUILDER_TYPE.test(typeId);
}

/** The builder in `builder.AddToScheme`. A call does not keep a receiver that is a list, so it is evaluated again. */
function builderOf(run: Run, method: Expression): Value | undefined {
  const value = method.kind === "selector" && !symbolOf(run.frame.file, method) ? evaluate(run, method.operand) : [];
  return value.some(({ atom }) => isBuilder(atom)) ? value : undefined;
}

function partsOfBuilder(atom: Atom): readonly Value[] {
  if (atom instanceof ListValue) return atom.items.map(({ value }) => value);
  if (atom instanceof BuilderAdder) return [atom.builder];
  return atom instanceof ObjectValue && isBuilder(atom) ? (atom.origin.call?.args ?? []) : [];
}
