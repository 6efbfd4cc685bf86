import { UNKNOWN } from "../../../model/index.js";
import { checkDepth } from "../limits.js";
import { deepCopy, Dict, truthOf, Unknown, chargedFor, type Value } from "../value.js";
import { asDict, asPartialString, asString, notKnown, printed } from "./arguments.js";
import type { Argument, Call, Functions } from "./arguments.js";

export const DICT_FUNCTIONS: Functions = {
  dict(args, call) {
    const dict = new Dict();
    for (let index = 0; index < args.length; index += 2) {
      const value = args[index + 1];
      dict.put(printed(args[index], call), value === undefined ? "" : value, { at: call.at });
    }
    return dict;
  },

  set([dict, key, value = null], { at, inputs }) {
    inputs.noteChange(asDict(dict), asPartialString(key));
    return asDict(dict).put(asPartialString(key), value, { at });
  },

  unset([dict, key], { inputs }) {
    inputs.noteChange(asDict(dict), asString(key));
    asDict(dict).delete(asString(key));
    return asDict(dict);
  },

  get([dict, key], call) {
    const value = read(dict, key, call);
    return asDict(dict).has(asString(key)) ? value : "";
  },

  hasKey([dict, key], call) {
    read(dict, key, call);
    return asDict(dict).has(asString(key));
  },

  dig(args, call) {
    let value = args.at(-1) ?? null;
    for (const key of args.slice(0, -2)) {
      const dict = asDict(value);
      value = read(dict, key, call);
      if (!dict.has(asString(key))) return args.at(-2) ?? null;
    }
    return value;
  },

  pluck: ([key, ...dicts], call) =>
    dicts.filter((dict) => asDict(dict).has(asString(key))).map((dict) => read(dict, key, call)),
  keys: (dicts, call) => dicts.flatMap((dict) => entries(dict, call).map(([key]) => key)),
  values: ([dict], call) => entries(dict, call).map(([, value]) => value),
  pick: ([dict, ...keys], call) => filtered(dict, keys, true, call),
  omit: ([dict, ...keys], call) => filtered(dict, keys, false, call),
  deepCopy: ([value = null], { budget }) => deepCopy(chargedFor(value, budget)),
  merge: (dicts, call) => mergeAll(dicts, false, call),
  mergeOverwrite: (dicts, call) => mergeAll(dicts, true, call),
};

function read(value: Argument, key: Argument, { inputs }: Call): Value {
  const dict = asDict(value);
  const name = asString(key);
  return !dict.has(name) && dict.has(UNKNOWN) ? notKnown() : inputs.read(dict, name);
}

function entries(dict: Argument, { budget }: Call): [string, Value][] {
  budget.spend(asDict(dict).size);
  return asDict(dict).sorted();
}

function filtered(dict: Argument, keys: readonly Value[], keep: boolean, call: Call): Dict {
  const named = new Set(keys.map(asString));
  const result = new Dict();
  for (const [key, value] of entries(dict, call)) {
    if (named.has(key) === keep) result.put(key, value, asDict(dict).sources.get(key));
  }
  return result;
}

function mergeAll([first, ...others]: readonly Value[], overwrite: boolean, call: Call): Dict {
  const target = asDict(first);
  call.inputs.noteChange(target);
  for (const other of others) {
    // The target is changed in place, so it must itself show that more may have come in.
    if (other instanceof Unknown) target.set(UNKNOWN, other);
    else mergeInto(target, asDict(other), overwrite, call, 0);
  }
  return target;
}

/** As the mergo library does: without `overwrite`, only what is empty in the target is filled in. */
function mergeInto(target: Dict, source: Dict, overwrite: boolean, call: Call, depth: number): void {
  checkDepth(depth);
  call.budget.spend(source.size);
  for (const [key, value] of [...source]) {
    const present = target.get(key) ?? null;
    if (present instanceof Dict && value instanceof Dict) {
      if (present !== value) mergeInto(present, value, overwrite, call, depth + 1);
    } else if (overwrite || (value !== null && truthOf(present) === false)) {
      target.put(key, value, source.sources.get(key));
    }
  }
}
