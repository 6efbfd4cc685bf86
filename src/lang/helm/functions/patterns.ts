import { createRequire } from "node:module";
import type { RE2JS } from "re2js";
import { Struct, type Value } from "../value.js";
import { asCount, asString, notKnown, type Argument, type Call, type Functions } from "./arguments.js";

/** Few charts need these libraries, and a template can't wait for an `import()`. */
const load = createRequire(import.meta.url);
const re2 = () => load("re2js") as typeof import("re2js");
const semver = () => load("semver") as typeof import("semver");

const MAX_PATTERN_LENGTH = 1000;
const VERSION = /^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(?:-([\w.-]+))?(?:\+([\w.-]+))?$/;

/** Regular expressions and version constraints. */
export const PATTERN_FUNCTIONS: Functions = {
  regexMatch: ([pattern, text], call) => !matches(pattern, text, call).next().done,
  regexFind: ([pattern, text], call) => matches(pattern, text, call).next().value?.group(0) ?? "",
  regexQuoteMeta: ([text]) => asString(text).replace(/[\\.+*?()|[\]{}^$]/g, "\\$&"),

  regexFindAll([pattern, text, count], call) {
    const found = Array.from(matches(pattern, text, call), (match) => match.group(0) ?? "");
    return asCount(count) < 0 ? found : found.slice(0, asCount(count));
  },

  regexSplit([pattern, value, count], call) {
    const text = asString(value);
    const parts = [] as Value[];
    let done = 0;
    for (const match of matches(pattern, text, call)) {
      if (parts.length === asCount(count) - 1) break;
      if (match.start() === match.end()) notKnown();
      parts.push(text.slice(done, match.start()));
      done = match.end();
    }
    return asCount(count) === 0 ? [] : [...parts, text.slice(done)];
  },

  regexReplaceAllLiteral: ([pattern, text, literal], call) => replaceAll(pattern, text, call, () => asString(literal)),
  regexReplaceAll: ([pattern, text, template], call) =>
    replaceAll(pattern, text, call, (match) => expand(asString(template), match, call)),

  semver([text]) {
    const [original, major = "0", minor = "0", patch = "0", Prerelease = "", Metadata = ""] = parseVersion(text);
    const Major = BigInt(major);
    const Minor = BigInt(minor);
    const Patch = BigInt(patch);
    const version = new Struct().fill(
      Object.entries({ Major, Minor, Patch, Prerelease, Metadata, Original: original }),
    );
    version.methods.set("String", () => fullVersion(text) + (Metadata && `+${Metadata}`));
    version.methods.set("Compare", (other) => {
      const theirs = other instanceof Struct ? other.get("Original") : undefined;
      return BigInt(semver().compare(fullVersion(text), fullVersion(theirs)));
    });
    return version;
  },

  semverCompare([constraint, text], { budget }) {
    const wanted = asString(constraint);
    const version = fullVersion(text);
    if (wanted.length > MAX_PATTERN_LENGTH) notKnown();
    budget.spend(wanted.length);
    return wanted.split("||").some((alternative) => {
      // Go's library takes commas, and a prerelease after a short version, as in `>=1.19-0`.
      const range = alternative.replaceAll(",", " ").replace(/(?<![.\d])(\d+\.\d+)(?:\.x)?-(?=\w)/g, "$1.0-");
      const options = { includePrerelease: /\d-\w/.test(range) };
      return semver().satisfies(version, semver().validRange(range, options) ?? notKnown(), options);
    });
  },
};

type Match = ReturnType<RE2JS["matcher"]>;

/** Yields one object again and again, moved on to the next match. */
function* matches(pattern: Argument, value: Argument, { budget }: Call): Generator<Match, undefined> {
  const source = asString(pattern);
  const text = asString(value);
  const compiled = compile(source);
  const match = compiled.matcher(text);
  // A search is linear in the text, for each instruction of the compiled pattern.
  const size = compiled.programSize();
  budget.spend(100 + 5 * size);
  for (let lastEnd = -1; ; lastEnd = match.end()) {
    budget.spendOnText(size * (text.length - lastEnd));
    if (!match.find()) return;
    // Go ignores an empty match right after another.
    if (match.end() > lastEnd) yield match;
  }
}

function compile(source: string): RE2JS {
  if (source.length > MAX_PATTERN_LENGTH) notKnown();
  try {
    return re2().RE2JS.compile(source);
  } catch {
    return notKnown();
  }
}

function replaceAll(pattern: Argument, value: Argument, call: Call, replacement: (match: Match) => string): string {
  const text = asString(value);
  let result = "";
  let done = 0;
  for (const match of matches(pattern, text, call)) {
    const piece = replacement(match);
    call.budget.spendOnText(piece.length);
    result += text.slice(done, match.start()) + piece;
    done = match.end();
  }
  return result + text.slice(done);
}

/** Fills in `$1` and `${1}`. */
function expand(template: string, match: Match, { budget }: Call): string {
  return template.replace(/\$(?:\$|\{(\w+)\}|(\w+))/g, (_, braced?: string, bare?: string) => {
    const name = braced ?? bare;
    if (name === undefined) return "$";
    if (!/^\d+$/.test(name)) notKnown();
    const group = Number(name) <= match.groupCount() ? (match.group(Number(name)) ?? "") : "";
    budget.spendOnText(group.length + 1);
    return group;
  });
}

function parseVersion(value: Argument): RegExpExecArray {
  const text = asString(value);
  return (text.length < 200 ? VERSION.exec(text) : null) ?? notKnown();
}

function fullVersion(value: Argument): string {
  const [, major, minor = "0", patch = "0", prerelease] = parseVersion(value);
  return semver().valid(`${major}.${minor}.${patch}${prerelease ? `-${prerelease}` : ""}`) ?? notKnown();
}
