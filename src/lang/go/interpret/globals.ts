// Top-level constants, variables and functions.
import { ALL_SCENARIOS, remember } from "../../../model/index.js";
import { isExported, type GoSymbol, type ValueDeclaration } from "../index.js";
import { evaluate } from "./expressions.js";
import { Frame } from "./frame.js";
import { inScenarios, resumed } from "./path.js";
import type { Run } from "./run.js";
import { union } from "./union.js";
import {
  FunctionValue,
  ListValue,
  ObjectValue,
  objectsIn,
  only,
  unknown,
  ZERO,
  type Cell,
  type Value,
} from "./values.js";

const NIL = only(ZERO);
const NO_TYPE_ARGUMENTS = [] as const;

export function globalValue(run: Run, symbol: GoSymbol): Value {
  const { id, path, name, declaration } = symbol;
  // Without a go.mod, the root package has no path either.
  if (path === "" && !declaration) return predeclared(run, name);
  if (declaration?.kind === "func" && !run.observer.isLibrary?.(id)) {
    return only(new FunctionValue({ func: declaration, typeArgs: NO_TYPE_ARGUMENTS }));
  }
  return run.read(globalCell(run, symbol));
}

function predeclared({ frame: { iota } }: Run, name: string): Value {
  if (name === "nil") return NIL;
  if (name === "true" || name === "false") return only(name === "true");
  return name === "iota" && iota !== undefined ? only(iota) : unknown();
}

export function globalCell(run: Run, symbol: GoSymbol): Cell {
  const { id, declaration } = symbol;
  const known = run.globals.get(id);
  if (known) return known;

  // This also stands in while the initialiser is followed, in case it refers to itself.
  const opaque = unknown({ symbol: declaration?.kind === "var" ? undefined : id });
  run.globals.set(id, { initial: opaque });
  const isValue = declaration?.kind === "const" || declaration?.kind === "var";
  const cell = {
    initial: run.observer.global?.(symbol) ?? (isValue ? initialValue(run, declaration, opaque) : opaque),
  };
  run.globals.set(id, cell);
  return cell;
}

function initialValue(run: Run, declaration: ValueDeclaration, opaque: Value): Value {
  const { kind, file, type, value, iota } = declaration;
  const frame = new Frame(file, { iota });
  for (const object of objectsIn(opaque)) object.seenAs(frame.typeOf(type));
  if (!value) return opaque;

  // The initialiser ran before the program did, whichever path first reads it.
  const { path } = run;
  run.path = inScenarios(path, ALL_SCENARIOS);
  const initial = run.inFrame(frame, () => evaluate(run, value));
  run.path = resumed(path, run.path);

  if (kind === "const") {
    // One that merely names another constant is that constant. Any other that we can't compute goes by its own name.
    return objectsIn(initial).every(({ origin }) => origin.symbol ?? origin.parts) ? initial : opaque;
  }
  // A flag, a number or an empty string is there to be set at start-up.
  const isTold = initial.every(({ atom }) => typeof atom === "object" || (typeof atom === "string" && atom !== ""));
  if (!isTold) return opaque;
  const isData = initial.some(({ atom }) => typeof atom === "string" || atom instanceof ListValue);
  return isData && remember(reassigned, declaration, isReassigned)
    ? union([initial, only(new ObjectValue())])
    : initial;
}

const reassigned = new WeakMap<ValueDeclaration, boolean>();

/** By the text of the functions that can see it: `name = …`, `name += …` or `&name`. */
function isReassigned({ name, file }: ValueDeclaration): boolean {
  // It starts with the name and looks behind, since a search for a literal is many times faster.
  const change = new RegExp(String.raw`${name}(?:\b(?<=&(\w+\.)?${name})| \+?= (?<=[\s;](\w+\.)?${name} \+?= ))`, "u");
  const files = isExported(name) ? file.package.program.allFilesMentioning([name]) : file.package.files;
  return files.some((each) => each.source.mentions(name) && each.functionsMentioning([change]).length > 0);
}
