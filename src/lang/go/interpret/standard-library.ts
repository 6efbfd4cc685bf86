// The functions of Go's standard library through which values are followed.
import { concatenate, listOf } from "./lists.js";
import type { Run } from "./run.js";
import { format, joinStrings, partsOf } from "./strings.js";
import { areEqual, compare, not, test, truthOf, valueOf } from "./truth.js";
import { mapValue } from "./union.js";
import {
  isCertain,
  isNonZero,
  ListValue,
  ObjectValue,
  only,
  soleAtom,
  stringIn,
  unknown,
  ZERO,
  type Alternative,
  type ExternalCall,
  type Hole,
  type Item,
  type Value,
} from "./values.js";

/** Gives a call's results, or undefined if it can't tell them for these arguments. */
export type Model = (run: Run, call: ExternalCall) => readonly Value[] | undefined;

export const firstArgument: Model = (_, { args }) => args.slice(0, 1);

export const newError: Model = (_, call) => [unknown({ call, isSet: true })];

/** A wrapped error is still that error to `errors.Is`. */
export const wrappingError: Model = (_, call) => {
  const fresh = unknown({ call, isSet: true });
  const isOwnError = ({ origin }: ObjectValue) => origin.isSet === true && !origin.parts;
  return [
    mapValue(call.args.at(-1) ?? fresh, (atom) =>
      atom instanceof ObjectValue && isOwnError(atom) ? only(atom) : fresh,
    ),
  ];
};

export const errorsIs: Model = (_, { args: [error = unknown(), target = unknown()] }) => [
  valueOf(compare(error, target, (a, b) => a.atom === b.atom || (a.atom === ZERO ? false : undefined))),
];

export const errorsAs: Model = (_, { args: [error = unknown()] }) => {
  const isBuilt = ({ atom }: Alternative) => atom instanceof ObjectValue && atom.origin.builtAt !== undefined;
  return [valueOf(test(error, (each) => isBuilt(each) || (each.atom === ZERO ? false : undefined)))];
};

export const endsProgram: Model = (run) => {
  run.endPath();
  return [];
};

/** `Must(err)` */
export const endsProgramOnError: Model = (run, { args: [error = unknown()] }) => {
  run.path = run.choose(not(truthOf(error)));
  return [];
};

const sprintf: Model = (run, { items, at }) => {
  const text = items.every(isCertain) ? format(run, items, at) : undefined;
  return text && [text];
};

const equalFold: Model = (_, { args: [left = unknown(), right = unknown()] }) => {
  const folded = (each: Alternative) =>
    typeof each.atom === "string" ? { ...each, atom: each.atom.toLowerCase() } : each;
  return [valueOf(compare(left, right, (a, b) => areEqual(folded(a), folded(b))))];
};

function changingText(change: (text: string) => string): Model {
  return (_, { args: [text = unknown()] }) => [
    mapValue(text, (atom, each) => [typeof atom === "string" ? { ...each, atom: change(atom) } : each]),
  ];
}

function joinWith(run: Run, items: readonly Item[], separator: string, call: ExternalCall): readonly Value[] {
  const pieces = items.flatMap((item, index): (string | Hole)[] => (index === 0 ? [item] : [separator, item]));
  return [joinStrings(run, pieces, call.at)];
}

const joinPath: Model = (run, call) => (call.items.every(isCertain) ? joinWith(run, call.items, "/", call) : undefined);

/** An item that only some paths add is taken to be there. */
const joinList: Model = (run, call) => {
  const list = soleAtom(call.args[0]);
  const separator = stringIn(call.args[1]);
  return list instanceof ListValue && separator !== undefined ? joinWith(run, list.items, separator, call) : undefined;
};

/** `strings.Fields`, or `strings.Split` at a space. An unknown part is taken to stay within its word. */
export const splitWords: Model = (run, { items: [whole], args, name }) => {
  if (!whole || (name === "Split" && stringIn(args[1]) !== " ")) return undefined;
  if (whole.value.some(({ atom }) => partsOf(atom).every((part) => typeof part !== "string"))) return undefined;
  const split = mapValue(whole.value, (atom, { at = whole.at }) => {
    const words: (string | Hole)[][] = [[]];
    for (const part of partsOf(atom)) {
      const [first = "", ...others] = typeof part === "string" ? part.split(/\s+/) : [part];
      words.at(-1)?.push(first);
      words.push(...others.map((word) => [word]));
    }
    const filled = words.filter((word) => word.some((part) => part !== ""));
    return listOf(
      run,
      filled.map((word) => ({ value: joinStrings(run, word, at), at })),
    );
  });
  return [split];
};

/** The result is an error if any argument is. */
export const joinErrors: Model = (_, call) => {
  const errors = call.items.flatMap((item) => {
    const list = soleAtom(item.value);
    return list instanceof ListValue ? list.items : [item];
  });
  const [first] = errors;
  if (errors.length === 1 && first && isCertain(first)) return [first.value];
  const isSet = errors.some((item) => isCertain(item) && item.value.every((each) => isNonZero(each) === true));
  return isSet ? [unknown({ call, isSet })] : undefined;
};

const MODELS = new Map<string, Model>([
  ["errors.As", errorsAs],
  ["errors.Is", errorsIs],
  ["errors.Join", joinErrors],
  ["errors.New", newError],
  ["errors.Unwrap", firstArgument],
  ["fmt.Errorf", wrappingError],
  ["fmt.Sprintf", sprintf],
  ["log.Fatal", endsProgram],
  ["log.Fatalf", endsProgram],
  ["log.Fatalln", endsProgram],
  ["os.Exit", endsProgram],
  ["os/exec.LookPath", firstArgument],
  ["path.Join", joinPath],
  ["path/filepath.Join", joinPath],
  ["slices.Clone", firstArgument],
  ["slices.Concat", (run, { items, syntax }) => (syntax?.spread ? undefined : [concatenate(run, items)])],
  ["strconv.ParseBool", firstArgument],
  ["strings.EqualFold", equalFold],
  ["strings.Fields", splitWords],
  ["strings.Join", joinList],
  ["strings.Split", splitWords],
  ["strings.ToLower", changingText((text) => text.toLowerCase())],
  ["strings.TrimSpace", changingText((text) => text.trim())],
  ["time.Duration", firstArgument],
]);

export function callStandardLibrary(run: Run, call: ExternalCall): readonly Value[] | undefined {
  return MODELS.get(call.id ?? "")?.(run, call);
}
