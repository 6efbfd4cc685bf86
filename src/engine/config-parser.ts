import { z } from "zod";
import { keyLine, parseYamlFile, toPlain, type Plain } from "../lang/yaml/index.js";
import { DEFAULT_CONFIG } from "../model/index.js";
import type { SourceFile } from "../model/index.js";
import { didYouMean } from "./spelling.js";

/** The App reads configs outside its isolated workers, so they get far less room than other files. */
const MAX_CONFIG_KB = 128;
const MAX_PROBLEMS = 20;
/** The keys that hold a mapping or a list. */
const SECTIONS = { ...DEFAULT_CONFIG, locked: [], overrides: [DEFAULT_CONFIG] };

type Route = readonly PropertyKey[];
type Schema = z.core.JSONSchema.BaseSchema;

interface Mistake {
  readonly route: Route;
  readonly text: string;
}

/** The kind of file that is being read. */
interface Format {
  readonly schema: z.ZodType;
  readonly noun: "config" | "policy";
}

export interface ParsedFile<Values> {
  readonly path: string;
  /** With every default filled in. */
  readonly values: Values;
  /** As the file has them. */
  readonly written: Plain;
  lineOf(this: void, route: Route): number;
}

/** Each names the file, the line and the cause. */
export interface Problems {
  readonly problems: readonly string[];
}

export function parseConfig<Values>(
  file: SourceFile,
  schema: z.ZodType<Values>,
  noun: Format["noun"],
): ParsedFile<Values> | Problems {
  const at = (line: number, text: string) => `${file.path}:${line}: ${text}`;
  if (file.problem) return { problems: [`${file.path} ${file.problem.reason}.`] };
  if (file.bytes.length > MAX_CONFIG_KB * 1024)
    return { problems: [`${file.path} is larger than ${MAX_CONFIG_KB} KB.`] };

  const { documents, problems, duplicateKeys } = parseYamlFile(file);
  const [root, second] = documents;
  const syntax = [
    ...problems.map(({ line, cause }) => at(line, `not valid YAML: ${cause}.`)),
    ...duplicateKeys.map(({ line, key }) => at(line, `${key} is set twice.`)),
    ...(second ? [at(second.line, `the ${noun} must be one YAML document.`)] : []),
  ];
  if (syntax.length > 0) return { problems: syntax.slice(0, MAX_PROBLEMS) };

  const lineOf = (route: Route) => (root ? keyLine(root, route) : 1);
  const written = root ? withoutEmptySections(toPlain(root), SECTIONS) : {};
  const parsed = schema.safeParse(written, { reportInput: true });
  if (parsed.success) return { path: file.path, values: parsed.data, written, lineOf };
  const issues = parsed.error.issues.slice(0, MAX_PROBLEMS);
  const mistakes = issues.flatMap((issue) => describe(issue, issue.path, { schema, noun })).slice(0, MAX_PROBLEMS);
  return { problems: mistakes.map(({ route, text }) => at(lineOf(route), text)) };
}

/** A section or a list whose entries are all commented out is null in YAML, and sets nothing. */
function withoutEmptySections(value: Plain, defaults: unknown): Plain {
  if (Array.isArray(value) && Array.isArray(defaults))
    return value.map((item: Plain) => withoutEmptySections(item, defaults[0]));
  if (!isMapping(value) || !isMapping(defaults)) return value;
  const entries = Object.entries(value).filter(([key, inner]) => inner !== null || typeof defaults[key] !== "object");
  return Object.fromEntries(entries.map(([key, inner]) => [key, withoutEmptySections(inner, defaults[key])]));
}

export function isMapping(value: unknown): value is Record<string, Plain> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  object: "a mapping of keys to values",
  array: "a list",
  string: "text",
  boolean: "true or false",
};

function describe(issue: z.core.$ZodIssue, route: Route, format: Format): Mistake[] {
  const name = route.length === 0 ? `the ${format.noun}` : z.core.toDotPath(route).replace(/\["(.*)"\]/, ".$1");
  const mustBe = (expected: string, hint = "") => [
    {
      route,
      text:
        issue.input === undefined
          ? `${name} is missing.`
          : `${name} must be ${expected}, not ${show(issue.input)}.${hint}`,
    },
  ];
  switch (issue.code) {
    case "unrecognized_keys":
      return issue.keys.slice(0, MAX_PROBLEMS).map((key) => ({
        route: [...route, key],
        text: `unknown key ${key} in ${name}.${hintOnKey(key, route, format)}`,
      }));
    case "invalid_value": {
      const values = issue.values.map(String);
      return mustBe(
        `one of ${values.join(", ")}`,
        typeof issue.input === "string" ? didYouMean(issue.input, values) : "",
      );
    }
    case "invalid_type":
      return mustBe(TYPE_NAMES[issue.expected] ?? issue.expected);
    case "invalid_union":
      // Only `labels` is a union. A mapping is plainly meant as its second form.
      if (!isMapping(issue.input)) return mustBe(`false or ${TYPE_NAMES.object}`);
      return (issue.errors.at(-1) ?? []).flatMap((inner) => describe(inner, [...route, ...inner.path], format));
    case "too_small":
      return [{ route, text: `${name} must not be empty.` }];
    case "too_big":
      return [
        {
          route,
          text: `${name} must have at most ${issue.maximum} ${issue.origin === "array" ? "entries" : "characters"}.`,
        },
      ];
    default:
      return [{ route, text: `${name} ${issue.message}.` }];
  }
}

function show(value: unknown): string {
  if (value === null) return "empty";
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "a mapping";
  return JSON.stringify(value).slice(0, 100);
}

function hintOnKey(key: string, route: Route, { schema, noun }: Format): string {
  if (noun === "config" && ["locked", "repos"].includes(key)) return " Only a policy takes it.";
  const keys = keysAt(route, schema);
  const list = route.at(-1) === "rules" ? " `ctrlvet explain` lists the rules." : ` The keys are ${keys.join(", ")}.`;
  return didYouMean(key, keys) || list;
}

/** The keys that are valid in the mapping at a route. */
function keysAt(route: Route, root: z.ZodType): string[] {
  let schema = z.toJSONSchema(root, { io: "input" }) as Schema | undefined;
  for (const step of route) {
    const inner = (typeof step === "number" ? schema?.items : schema?.properties?.[String(step)]) as Schema | undefined;
    schema = inner?.anyOf?.at(-1) ?? inner;
  }
  return Object.keys(schema?.properties ?? {});
}
