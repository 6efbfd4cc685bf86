import { createHash } from "node:crypto";
import { parseYaml } from "../../yaml/index.js";
import { valueFromYaml } from "../from-yaml.js";
import { toYaml } from "../to-yaml.js";
import { TracedText } from "../traced-text.js";
import { Dict, isList, print, Unknown, chargedFor, type Value } from "../value.js";
import { asPartialString, asString, notKnown } from "./arguments.js";
import type { Argument, Call, Functions, TemplateFunction } from "./arguments.js";

export const ENCODING_FUNCTIONS: Functions = {
  toYaml: ([value], call) => toYaml(whole(value, call), call.at),
  toYamlPretty: ([value], call) => toYaml(whole(value, call), call.at),
  toRawJson: ([value], call) => toJson(whole(value, call)),
  toJson: ([value], call) => escapeHtml(toJson(whole(value, call))),
  toPrettyJson: ([value], call) => escapeHtml(toJson(whole(value, call), "\n")),

  fromYaml: parseMap,
  fromJson: parseMap,
  fromYamlArray: parseList,
  fromJsonArray: parseList,

  b64enc: ([text]) => Buffer.from(asString(text)).toString("base64"),
  b64dec: ([text]) => Buffer.from(asString(text), "base64").toString(),
  sha1sum: digest("sha1"),
  sha256sum: digest("sha256"),
  sha512sum: digest("sha512"),
};

function whole(value: Argument, { budget }: Call): Value {
  return value instanceof Unknown ? notKnown() : chargedFor(value ?? null, budget);
}

/** @param newline Ends a line and indents the next. Without it, all is on one line. */
function toJson(value: Value, newline = ""): string {
  const inner = newline && `${newline}  `;
  const join = (items: string[]) => (items.length === 0 ? "" : inner + items.join(`,${inner}`) + newline);
  if (isList(value)) return `[${join(value.map((item) => toJson(item, inner)))}]`;
  if (value instanceof Dict) {
    const colon = newline ? ": " : ":";
    return `{${join(value.sorted().map(([key, item]) => JSON.stringify(key) + colon + toJson(item, inner)))}}`;
  }
  if (typeof value === "bigint") return String(value);
  return JSON.stringify(value instanceof TracedText || value instanceof Unknown ? print(value) : value);
}

function escapeHtml(json: string): string {
  return json.replace(/[<>&]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`);
}

/** Like Helm's, these two return an error in place of the data. */
function parseMap([text]: readonly Value[], call: Call): Value {
  const value = parse(text, call);
  if (value === null) return new Dict();
  return value instanceof Dict ? value : Dict.of({ Error: new Unknown("the error of fromYaml", true) });
}

function parseList([text]: readonly Value[], call: Call): Value {
  const value = parse(text, call);
  if (value === null) return [];
  return isList(value) ? value : [new Unknown("the error of fromYamlArray", true)];
}

/** Undefined if the text is not YAML. */
function parse(source: Argument, { at, budget }: Call): Value | undefined {
  const text = asPartialString(source);
  budget.spend(10 + (text.length >> 3));
  const { documents, problems } = parseYaml(
    text,
    (line) => (source instanceof TracedText && source.origin(line - 1)) || at,
  );
  if (problems.some((problem) => problem.pastLimit)) notKnown();
  if (problems.length > 0) return undefined;
  const value = documents[0] ? valueFromYaml(documents[0]) : null;
  return value instanceof Unknown ? notKnown() : chargedFor(value, budget);
}

function digest(algorithm: string): TemplateFunction {
  return ([text]) => createHash(algorithm).update(asString(text)).digest("hex");
}
