import { UNKNOWN, type Budget, type Location } from "../../../model/index.js";
import { broken } from "../errors.js";
import type { InputLog } from "../inputs.js";
import type { TracedText } from "../traced-text.js";
import { Dict, isList, print, textOf, typeOf, Unknown, chargedFor, type Value } from "../value.js";

/** What a function may ask of the template that calls it. */
export interface Call {
  readonly at: Location;
  readonly budget: Budget;
  readonly inputs: InputLog;
  include(name: string, data: Value): TracedText | undefined;
  tpl(source: string | TracedText, data: Value): TracedText;
}

/** A missing argument is undefined. */
export type Argument = Value | undefined;
export type TemplateFunction = (args: readonly Value[], call: Call) => Value;
export type Functions = Readonly<Record<string, TemplateFunction>>;

/** Thrown where a function needs what is unknown, which makes its result unknown. Made once, to spare stack traces. */
export const NOT_KNOWN = new Error("an argument is unknown");

export function notKnown(): never {
  throw NOT_KNOWN;
}

/** The argument, unless it is unknown or a text with an unknown part. */
export function known(value: Argument): Value {
  if (value instanceof Unknown || textOf(value)?.includes(UNKNOWN)) notKnown();
  return value ?? null;
}

function wrongType(expected: string, value: Argument): never {
  known(value);
  return broken(`a function wants a ${expected} and got ${typeOf(value ?? null)}`);
}

export function asString(value: Argument): string {
  return textOf(known(value)) ?? wrongType("string", value);
}

/** For functions whose result is still right around an unknown part, as that of `quote` or `indent` is. */
export function asPartialString(value: Argument): string {
  return value instanceof Unknown ? UNKNOWN : (textOf(value) ?? wrongType("string", value));
}

export function asList(value: Argument): readonly Value[] {
  return isList(value) ? value : wrongType("list", value);
}

export function asDict(value: Argument): Dict {
  if (value === null) return new Dict();
  return value instanceof Dict ? value : wrongType("map", value);
}

/** Sprig's lenient cast: what is no number counts as 0. */
export function asFloat(value: Argument): number {
  const plain = known(value);
  const number = Number(textOf(plain) ?? (typeof plain === "object" ? 0 : plain));
  return Number.isFinite(number) ? number : 0;
}

export function asInteger(value: Argument): bigint {
  return typeof value === "bigint" ? value : BigInt.asIntN(64, BigInt(Math.trunc(asFloat(value))));
}

export function asCount(value: Argument): number {
  return Number(asInteger(value));
}

/** Any value as Go prints it. */
export function printed(value: Argument, { budget }: Call): string {
  return print(chargedFor(value ?? null, budget));
}
