// Finds functions and methods by their first lines, so that a file is split only if it holds one that fits a call.
import { groupBy, isTestDouble, Memo, perScan, testRoleOf } from "../../model/index.js";
import type { GoFile } from "./file.js";
import type { GoFunction } from "./function.js";
import type { GoPackage } from "./package.js";
import { isGoSource } from "./paths.js";
import { loadGo } from "./program.js";

interface Header {
  readonly name: string;
  /** The name of its receiver's type. */
  readonly receiver: string | undefined;
  /** The text between the parentheses. Absent if that holds more than names and plain types. */
  readonly parameters: string | undefined;
}

export interface DeclaredHeader extends Header {
  readonly file: GoFile;
}

const HEADER =
  /\nfunc\s*(?:\([^)[]*?(\w+)\s*(?:\[[^\]]*\])?[\s,]*\))?\s*(\w+)(?:\(((?:[\w\s,.*]|\[[\w.*]*\]|\{\}){0,1000})\))?/g;

function headersIn(bytes: Buffer): Header[] {
  const found = [...bytes.toString("latin1").matchAll(HEADER)];
  return found.map((match) => ({ name: match[2] ?? "", receiver: match[1], parameters: match[3] }));
}

type Index = ReadonlyMap<string, readonly DeclaredHeader[]>;

function indexOf(files: readonly GoFile[], isWanted: (header: Header) => boolean): Index {
  const headers = files.flatMap((file) =>
    file.source
      .summary(headersIn)
      .filter(isWanted)
      .map(({ name, receiver, parameters }) => ({ name, receiver, parameters, file })),
  );
  return groupBy(headers, ({ name }) => name);
}

const indexesOf = perScan((scan) => ({
  ofPackages: new Memo(({ files }: GoPackage) => {
    const sources = files.filter(({ path }) => isGoSource(path));
    return indexOf(sources, () => true);
  }),
  ofMethods: new Memo((isForTests: boolean) => {
    const real = loadGo(scan)
      .allFilesMentioning(["func ("])
      .filter(({ path }) => !isTestDouble(path));
    // Shipped code calls nothing in a folder of tests.
    const reachable = real.filter(({ path }) => isForTests || !testRoleOf(path));
    return indexOf(reachable, ({ receiver }) => receiver !== undefined);
  }),
}));

const NONE: readonly DeclaredHeader[] = [];

/** The functions and methods of a name in one package. */
export function headersInPackage(home: GoPackage, name: string): readonly DeclaredHeader[] {
  return indexesOf(home.program.scan).ofPackages.get(home).get(name) ?? NONE;
}

/** The methods of a name that code in this package may call. */
export function headersOfMethods({ program, folder }: GoPackage, name: string): readonly DeclaredHeader[] {
  const isForTests = testRoleOf(`${folder}/`) !== undefined;
  return indexesOf(program.scan).ofMethods.get(isForTests).get(name) ?? NONE;
}

export function takes({ parameters }: Header, argumentCount: number): boolean {
  if (parameters === undefined) return true;
  const count = parameters.match(/[^,\s][^,]*/g)?.length ?? 0;
  return parameters.includes("...") ? argumentCount >= count - 1 : argumentCount === count;
}

export function takesContext({ parameters = "" }: Header): boolean {
  return /^\s*(\w+ )?context\.Context\b/.test(parameters);
}

export function functionWith({ file, receiver, name }: DeclaredHeader): GoFunction | undefined {
  const declaration = file.lookUp(receiver ? `${receiver}.${name}` : name);
  return declaration?.kind === "func" ? declaration : undefined;
}
