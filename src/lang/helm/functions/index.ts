import { Dict, isList, print, textOf, truthOf, Unknown, type Value } from "../value.js";
import { NOT_KNOWN, type Call, type TemplateFunction } from "./arguments.js";
import { DICT_FUNCTIONS } from "./dicts.js";
import { ENCODING_FUNCTIONS } from "./encoding.js";
import { HELM_FUNCTIONS } from "./helm.js";
import { LIST_FUNCTIONS } from "./lists.js";
import { LOGIC_FUNCTIONS } from "./logic.js";
import { NUMBER_FUNCTIONS } from "./numbers.js";
import { PATTERN_FUNCTIONS } from "./patterns.js";
import { PRINT_FUNCTIONS } from "./printing.js";
import { STRING_FUNCTIONS } from "./strings.js";

const FUNCTIONS = new Map<string, TemplateFunction>(
  [
    DICT_FUNCTIONS,
    ENCODING_FUNCTIONS,
    HELM_FUNCTIONS,
    LIST_FUNCTIONS,
    LOGIC_FUNCTIONS,
    NUMBER_FUNCTIONS,
    PATTERN_FUNCTIONS,
    PRINT_FUNCTIONS,
    STRING_FUNCTIONS,
  ].flatMap((functions) => Object.entries(functions)),
);

const MAX_NAME_LENGTH = 200;
const NEVER_EMPTY = /^(gen[A-Z]|rand[AN]|uuidv4|now|sha\d+sum)/;
const EMPTY_ONLY_IF_INPUT_IS = /^(b64enc|trunc|\.Cert|\.Key)$/;

/** Calls a function of Go, Sprig or Helm. One that we lack, such as `lookup` or `genCA`, gives an unknown. */
export function callFunction(name: string, args: readonly Value[], call: Call): Value {
  // `mustMerge` and its like differ from `merge` only in how they fail.
  const run = FUNCTIONS.get(name.replace(/^must([A-Z])/, (_, initial: string) => initial.toLowerCase()));
  if (!run) return unknownResult(name, args);
  try {
    for (const arg of args) call.budget.spendOnText(sizeOf(arg));
    const result = run(args, call);
    call.budget.spendOnText(sizeOf(result));
    return result;
  } catch (error) {
    if (error === NOT_KNOWN) return unknownResult(name, args);
    throw error;
  }
}

export function unknownResult(name: string, args: readonly Value[]): Unknown {
  const call = [name, ...args.map(describe)].join(" ");
  const isSet = NEVER_EMPTY.test(name) || (EMPTY_ONLY_IF_INPUT_IS.test(name) && truthOf(args.at(-1) ?? null) === true);
  return new Unknown(call.slice(0, MAX_NAME_LENGTH), isSet);
}

function describe(value: Value): string {
  if (value instanceof Unknown) return `(${value.name})`;
  if (value instanceof Dict || isList(value)) return "…";
  return JSON.stringify(print(value).slice(0, MAX_NAME_LENGTH));
}

/** In characters, of which a list's item counts as several. */
function sizeOf(value: Value): number {
  return isList(value) ? 16 * value.length : (textOf(value)?.length ?? 0);
}
