import type { Assignment } from "unbash";
import { expandText, expandWords, type Expander } from "./expand.js";
import { POSITIONAL, shifted } from "./parameters.js";
import { rooted, treePaths } from "./paths.js";
import { isKnown, unknown, unknownList } from "./unknown.js";
import { combine, concatenate, either, scalar, type Values, type Words } from "./values.js";
import type { Variables } from "./variables.js";

const NAME = /^[A-Za-z_]\w*$/;

export function assign({ name, value, append, index, text }: Assignment, shell: Expander): void {
  const { variables } = shell;
  const before = variables.get(name);
  if (value.type === "ArrayValue") {
    const elements = expandWords(value.elements, shell);
    variables.set(name, append ? concatenate(before ?? [[]], elements) : elements);
  } else if (index) {
    // Which element it replaces is rarely known, so the array may hold both.
    variables.set(name, concatenate(before ?? scalar(unknownList(text)), expandText(value, shell)));
  } else if (append) {
    const join = ([head = "", ...rest]: Words, [tail = ""]: Words) => [head + tail, ...rest];
    variables.set(name, combine(before ?? scalar(unknown(`$${name}`)), expandText(value, shell), join));
  } else {
    variables.set(name, expandText(value, shell));
  }
}

/** Applies a builtin that changes variables other than by an assignment. Any other command changes nothing. */
export function applyBuiltin(line: Values, variables: Variables, folders: readonly string[]): void {
  const [program, ...args] = line[0] ?? [];
  const names = args.filter((word) => NAME.test(word));
  const markUnknown = (name: string, hole = unknown) => variables.set(name, scalar(hole(`$${name}`)));
  switch (program) {
    case "read":
    case "getopts":
      return names.forEach((name) => markUnknown(name));
    case "mapfile":
    case "readarray":
      return names.forEach((name) => markUnknown(name, unknownList));
    case "printf":
      return args[0] === "-v" && args[1] ? markUnknown(args[1]) : undefined;
    case "unset":
      return names.forEach((name) => variables.set(name, [[]]));
    case "shift": {
      const count = Number(args[0] ?? 1);
      if (Number.isNaN(count)) return markUnknown(POSITIONAL, unknownList);
      return variables.set(POSITIONAL, shifted(variables.get(POSITIONAL) ?? [[]], count));
    }
    case "set": {
      const start = args[0]?.match(/^[-+]/) ? args.indexOf("--") + 2 : 1;
      if (args.length === 0 || (start === 1 && args[0]?.match(/^[-+]/))) return;
      return variables.set(POSITIONAL, either(line.map((words) => words.slice(start))));
    }
    case "cd":
    case "pushd": {
      const target = args.findLast((word) => !word.startsWith("-")) ?? unknown("~");
      const reached = line.length === 1 ? treePaths(target, folders).map((path) => [rooted(path)]) : [];
      return reached.length > 0 ? variables.set("PWD", reached) : markUnknown("PWD");
    }
    case "popd":
      return markUnknown("PWD");
  }
}

/** Code that we can't follow may append to any variable whose name it is given, as `fill flags` may to `flags`. */
export function markNamedUnknown(words: Words, variables: Variables): void {
  for (const name of words.filter((word) => isKnown(word) && NAME.test(word))) {
    const before = variables.get(name);
    if (before) variables.set(name, concatenate(before, scalar(unknownList(`$${name}`))));
  }
}
