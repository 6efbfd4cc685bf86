import { posix } from "node:path";
import { countNewlines, UNKNOWN } from "../../../model/index.js";
import { broken } from "../errors.js";
import { TracedText } from "../traced-text.js";
import { Dict, type Value } from "../value.js";
import { asCount, asPartialString, asString, notKnown } from "./arguments.js";
import type { Argument, Call, Functions, TemplateFunction } from "./arguments.js";

export const STRING_FUNCTIONS: Functions = {
  indent: ([width, text], call) => indent(asCount(width), text, "", call),
  nindent: ([width, text], call) => indent(asCount(width), text, "\n", call),

  trim([value]) {
    const text = asPartialString(value);
    return withTrace(value, text.trim(), -countNewlines(text, text.length - text.trimStart().length));
  },

  trimPrefix([prefix, value]) {
    const cut = asString(prefix);
    const text = asPartialString(value);
    return text.startsWith(cut)
      ? withTrace(value, text.slice(cut.length), -countNewlines(cut))
      : withTrace(value, text);
  },

  trimSuffix([suffix, value]) {
    const cut = asString(suffix);
    const text = asPartialString(value);
    return withTrace(value, text.endsWith(cut) ? text.slice(0, text.length - cut.length) : text);
  },

  trimAll([characters, value]) {
    const cut = new Set(asString(characters));
    const text = [...asPartialString(value)];
    const isKept = (character: string) => !cut.has(character);
    return text.slice(text.findIndex(isKept), text.findLastIndex(isKept) + 1).join("");
  },

  replace([old, replacement, value], { budget }) {
    const from = asString(old);
    const to = asPartialString(replacement);
    const parts = asPartialString(value).split(from);
    budget.spendOnText(parts.length * (to.length + 8));
    const text = from === "" ? ["", ...parts, ""].join(to) : parts.join(to);
    return `${from}${to}`.includes("\n") ? text : withTrace(value, text);
  },

  repeat([count, value], { budget }) {
    const times = notNegative(asCount(count));
    const text = asString(value);
    budget.spendOnText(times * text.length);
    return text.repeat(times);
  },

  trunc([count, value]) {
    const length = asCount(count);
    const text = asString(value);
    return length < 0 ? text.slice(length) : text.slice(0, length);
  },

  substr([start, end, value]) {
    return asString(value).slice(Math.max(0, asCount(start)), asCount(end) < 0 ? undefined : asCount(end));
  },

  upper: ([text]) => asPartialString(text).toUpperCase(),
  lower: ([text]) => asPartialString(text).toLowerCase(),
  title: ([text]) => asString(text).replace(/\b[a-z]/g, (initial) => initial.toUpperCase()),
  untitle: ([text]) => asString(text).replace(/(?<!\S)[A-Z]/g, (initial) => initial.toLowerCase()),
  nospace: ([text]) => asPartialString(text).replace(/\s/g, ""),
  kebabcase: ([text]) => words(text).join("-"),
  snakecase: ([text]) => words(text).join("_"),

  contains: search((text, part) => text.includes(part)),
  hasPrefix: search((text, part) => text.startsWith(part)),
  hasSuffix: search((text, part) => text.endsWith(part)),

  splitList: ([separator, text]) => asString(text).split(asString(separator)),
  split: ([separator, text], call) => numbered(asString(text).split(asString(separator)), call),
  splitn([separator, count, text], call) {
    const parts = asString(text).split(asString(separator));
    const last = asCount(count) - 1;
    if (last >= 0 && last < parts.length) parts.push(parts.splice(last).join(asString(separator)));
    return numbered(parts, call);
  },

  base: ([path]) => posix.basename(asString(path)) || ".",
  dir: ([path]) => posix.dirname(asString(path)),
  ext: ([path]) => posix.extname(asString(path)),
  clean: ([path]) => posix.normalize(asString(path)).replace(/(?<=.)\/$/, ""),
  isAbs: ([path]) => asString(path).startsWith("/"),
};

/** The new text, with the lines of the old one if it had any. */
function withTrace(old: Argument, text: string, shift = 0): Value {
  return old instanceof TracedText ? old.edited(text, shift) : text;
}

function indent(width: number, value: Argument, lead: "" | "\n", { budget }: Call): Value {
  const text = asPartialString(value);
  budget.spendOnText(notNegative(width) * (countNewlines(text) + 1));
  const pad = " ".repeat(width);
  return withTrace(value, lead + pad + text.replaceAll("\n", `\n${pad}`), lead.length);
}

function notNegative(count: number): number {
  return count < 0 ? broken("a count is negative") : count;
}

/** What is found in the known part of a text is there, but nothing is proven absent. */
function search(finds: (text: string, part: string) => boolean): TemplateFunction {
  return ([sought, value], { inputs }) => {
    const part = asString(sought);
    const text = asPartialString(value);
    inputs.noteSearch(part, text);
    return finds(text, part) || (text.includes(UNKNOWN) && notKnown());
  };
}

/** Sprig's rules for digits and runs of capitals have changed between versions, so such texts are unknown. */
function words(value: Argument): string[] {
  const text = asString(value);
  if (/[^A-Za-z _-]|[A-Z]{2}/.test(text)) notKnown();
  return text.split(/[ _-]|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
}

function numbered(parts: readonly string[], { budget }: Call): Dict {
  budget.spend(parts.length);
  return new Dict().fill(parts.map((part, index) => [`_${index}`, part]));
}
