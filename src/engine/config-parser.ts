import { z } from "zod";
import { keyLine, parseYamlFile, toPlain, type Plain } from "../lang/yaml/index.js";
import { DEFAULT_CONFIG } from "../model/index.js";
import type { Config, SourceFile } from "../model/index.js";
import { configSchema } from "./config-schema.js";
import { withSources } from "./house-config.js";
import { didYouMean } from "./spelling.js";

/** The App reads configs outside its isolated workers, so they get far less room than other files. */
const MAX_CONFIG_KB = 128;
const MAX_PROBLEMS = 20;

type Route = readonly PropertyKey[];
type Schema = z.core.JSONSchema.BaseSchema;

interface Mistake {
  readonly route: Route;
  readonly text: string;
}

export function parseConfig(file: SourceFile): { config: Config } | { problems: string[] } {
  const at = (line: number, text: string) => `${file.path}:${line}: ${text}`;
  if (file.problem) return { problems: [`${file.path} ${file.problem.reason}.`] };
  if (file.bytes.length > MAX_CONFIG_KB * 1024)
    return { problems: [`${file.path} is larger than ${MAX_CONFIG_KB} KB.`] };

  const { documents, problems, duplicateKeys } = parseYamlFile(file);
  const [root, second] = documents;
  const syntax = [
    ...problems.map(({ line, cause }) => at(line, `not valid YAML: ${cause}.`)),
    ...duplicateKeys.map(({ line, key }) => at(line, `${key} is set twice.`)),
    ...(second ? [at(second.line, "the config must be one YAML document.")] : []),
  ];
  if (syntax.length > 0) return { problems: syntax.slice(0, MAX_PROBLEMS) };
  if (!root) return { config: DEFAULT_CONFIG };

  const parsed = configSchema.safeParse(withoutEmptySections(toPlain(root), DEFAULT_CONFIG), { reportInput: true });
  if (parsed.success) return { config: { ...parsed.data, house: withSources(parsed.data.house, root, file.path) } };
  const mistakes = parsed.error.issues.flatMap((issue) => describe(issue, issue.path)).slice(0, MAX_PROBLEMS);
  return { problems: mistakes.map(({ route, text }) => at(keyLine(root, route), text)) };
}

/** A section or a list whose entries are all commented out is null in YAML, and means the default. */
function withoutEmptySections(value: Plain, defaults: unknown): Plain {
  if (!isMapping(value) || !isMapping(defaults)) return value;
  const entries = Object.entries(value).filter(([key, inner]) => inner !== null || typeof defaults[key] !== "object");
  return Object.fromEntries(entries.map(([key, inner]) => [key, withoutEmptySections(inner, defaults[key])]));
}

function isMapping(value: unknown): value is Record<string, Plain> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  object: "a mapping of keys to values",
  array: "a list",
  string: "text",
  boolean: "true or false",
};

function describe(issue: z.core.$ZodIssue, route: Route): Mistake[] {
  const name = route.length === 0 ? "the config" : z.core.toDotPath(route).replace(/\["(.*)"\]/, ".$1");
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
      return issue.keys.map((key) => ({
        route: [...route, key],
        text: `unknown key ${key} in ${name}.${didYouMean(key, keysAt(route)) || listKeys(route)}`,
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
      return (issue.errors.at(-1) ?? []).flatMap((inner) => describe(inner, [...route, ...inner.path]));
    case "too_small":
      return [{ route, text: `${name} must not be empty.` }];
    case "too_big":
      return [{ route, text: `${name} must have at most ${issue.maximum} characters.` }];
    default:
      return [{ route, text: `${name} ${issue.message}.` }];
  }
}

function show(value: unknown): string {
  if (value === null) return "empty";
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "a mapping";
  return JSON.stringify(value).slice(0, 100);
}

function listKeys(route: Route): string {
  if (route.at(-1) === "rules") return " `ctrlvet explain` lists the rules.";
  return ` The keys are ${keysAt(route).join(", ")}.`;
}

/** The keys that are valid in the mapping at a route. */
function keysAt(route: Route): string[] {
  let schema = z.toJSONSchema(configSchema, { io: "input" }) as Schema | undefined;
  for (const step of route) {
    const inner = (typeof step === "number" ? schema?.items : schema?.properties?.[String(step)]) as Schema | undefined;
    schema = inner?.anyOf?.at(-1) ?? inner;
  }
  return Object.keys(schema?.properties ?? {});
}
