// Text with holes. What only a run could tell is spelled in private-use characters, which no shell,
// Makefile or YAML parser gives a meaning, so a hole survives being joined, split, quoted and parsed again.

import { UNKNOWN } from "../../model/index.js";

const VALUE = UNKNOWN;
const LIST = "\uE001";
const OVERRIDE = "\uE002";
const NAME_BASE = 0xe100;
const MAX_NAME_LENGTH = 60;
/** The source of a pattern for one hole. */
export const HOLE = "[\uE000-\uE002][\uE100-\uE17F]*";
const HOLES = new RegExp(HOLE, "g");

function hole(mark: string, name: string): string {
  const ascii = displayText(name.slice(0, MAX_NAME_LENGTH)).replace(/[^ -~]+/g, " ");
  return mark + ascii.replace(/./g, (character) => String.fromCharCode(NAME_BASE + character.charCodeAt(0)));
}

/** Stands for text that only a run could tell. `name` is how the source spells it. */
export function unknown(name: string): string {
  return hole(VALUE, name);
}

/** Stands for any number of words, such as a spread or `"$@"`. */
export function unknownList(name: string): string {
  return hole(LIST, name);
}

/** Stands for what a caller might give in place of a default that we do know. */
export function override(name: string): string {
  return hole(OVERRIDE, name);
}

/** The arguments that a script was started with. */
export const SCRIPT_ARGUMENTS = unknownList("$@");

/** A command that stands for lines of the script that are written elsewhere. */
export const UNSEEN_LINES = unknownList("lines from elsewhere");

/** The absolute path of the repository, which differs from run to run while what lies under it does not. */
export const ROOT = unknown("<repository>");

export function isKnown(text: string): boolean {
  return !/[\uE000-\uE002]/.test(text);
}

export function holdsUnknownList(text: string): boolean {
  return text.includes(LIST);
}

export function isOverride(text: string): boolean {
  return text.startsWith(OVERRIDE) && replaceHoles(text, "") === "";
}

/** The text before the first hole. */
export function knownPrefix(text: string): string {
  return text.split(HOLES, 1)[0] ?? "";
}

/** The text with every hole replaced. */
export function replaceHoles(text: string, replacement: string): string {
  return text.replace(HOLES, replacement);
}

/** The text with each hole replaced by what `fill` makes of its name, if anything. */
export function fillHoles(text: string, fill: (name: string) => string | undefined): string {
  return text.replace(HOLES, (found) => fill(displayText(found)) ?? found);
}

/** The text for people: each hole as the source spells it. */
export function displayText(text: string): string {
  return text.replace(HOLES, (found) =>
    found.slice(1).replace(/./g, (character) => String.fromCharCode(character.charCodeAt(0) - NAME_BASE)),
  );
}
