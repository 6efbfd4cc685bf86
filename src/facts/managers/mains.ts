// Finds the `main` packages that can create a manager, and the order in which their code starts.
import { loadGo, type GoFile, type GoFunction, type GoPackage, type GoProgram } from "../../lang/go/index.js";
import { answerTo, remember, type Scan } from "../../model/index.js";
import { isShipped } from "../installs/scope.js";

export interface Main {
  readonly main: GoFunction;
  /** Its own package and those of the repository that it imports, each after its imports. */
  readonly packages: readonly GoPackage[];
}

/** The second lacks a letter, to suit any import alias. */
export const MANAGER_MARKERS = ["NewManager", "anager.New("];

const mains = new WeakMap<GoProgram, Main[]>();

export function findMains(program: GoProgram): readonly Main[] {
  return remember(mains, program, () => mainsWithManager(program));
}

function mainsWithManager(program: GoProgram): Main[] {
  const creators = program
    .allFilesMentioning(MANAGER_MARKERS)
    .filter(({ source }) => source.mentions("sigs.k8s.io/controller-runtime"));
  const homes = new Set(creators.map((file) => file.package));
  if (homes.size === 0) return [];

  return mainsIn(program.filesMentioning(["func main("])).filter(({ packages }) =>
    packages.some((each) => homes.has(each)),
  );
}

/** With those that create no manager, and those that the config excludes: they still run. */
export function findAllMains(program: GoProgram): Main[] {
  return mainsIn(program.allFilesMentioning(["func main("], { generated: true }));
}

function mainsIn(files: readonly GoFile[]): Main[] {
  return files
    .filter(({ path }) => isShipped(path))
    .flatMap((file) => {
      const main = file.lookUp("main");
      if (main?.kind !== "func" || file.outline.packageName !== "main") return [];
      const packages = importedBy(file.package);
      return [{ main, packages }];
    });
}

function importedBy(root: GoPackage): GoPackage[] {
  const ordered: GoPackage[] = [];
  const seen = new Set([root]);
  const stack = [{ home: root, imports: importsOf(root).values() }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const { value: next } = top.imports.next();
    if (!next) {
      ordered.push(top.home);
      stack.pop();
    } else if (!seen.has(next)) {
      seen.add(next);
      stack.push({ home: next, imports: importsOf(next).values() });
    }
  }
  return ordered;
}

const imports = new WeakMap<GoPackage, GoPackage[]>();

function importsOf(home: GoPackage): GoPackage[] {
  return remember(imports, home, () => {
    const paths = new Set(home.files.flatMap((file) => file.importPaths));
    return [...paths].flatMap((path) => home.imported(path) ?? []);
  });
}

/** The `init` functions that run before a `main`, in order. Only that list is an input, and not every import. */
export function initsBefore({ file: { package: home } }: GoFunction): GoFunction[] {
  const { program, folder } = home;
  const inits = answerTo(placesOfInits, program.scan, folder);
  return inits.flatMap(({ path, id }) => program.fileAt(path)?.functionWithId(id) ?? []);
}

function placesOfInits(scan: Scan, folder: string): { path: string; id: string }[] {
  const inits = importedBy(loadGo(scan).package(folder)).flatMap(initsOf);
  return inits.map(({ file, chunk }) => ({ path: file.path, id: chunk.id }));
}

function initsOf(home: GoPackage): GoFunction[] {
  const inits = home
    .filesMentioning("func init(")
    .flatMap((file) => file.functions.filter(({ name, receiver }) => name === "init" && !receiver));
  // Nearly all that an API package does in `init` is to list its own types for its `AddToScheme`.
  const isApiPackage = /(^|\/)v\d\w*$/.test(home.folder);
  return isApiPackage ? inits.filter((init) => init.mentions(/AddToScheme\(|Install\(/)) : inits;
}
