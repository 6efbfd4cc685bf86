// Reads a justfile, and gives the shell scripts that its recipes come to.
import { folderOf, type Budget, type SourceFile } from "../../model/index.js";
import { logicalLines, type LogicalLine } from "../shell/logical-lines.js";
import { rooted } from "../shell/paths.js";
import { asOneScript, snippetAt, type Script } from "../shell/snippet.js";
import { unknown, unknownList } from "../shell/unknown.js";
import { either, joinTexts, overridable, scalar, type Values } from "../shell/values.js";
import { hasShellShebang } from "../shell/wrappers.js";

type Lookup = (name: string) => Values | undefined;

const VARIABLE = /^(export\s+)?([\w-]+)\s*:=\s*(.*)$/s;
const RECIPE = /^@?[\w-]+((?:\s(?:"[^"]*"|'[^']*'|[^:"'])*)?):(?!=)/;
const PARAMETER = /([*+]?)\$?([\w-]+)(?:=("[^"]*"|'[^']*'|\S+))?/g;
const TERM = /"(?:[^"\\]|\\.)*"|'[^']*'|[^\s"']+/g;

/**
 * For each recipe, the scripts that it may expand to.
 * @param isGivenByCaller Asked of a variable that is set to "". If the command line is meant to replace that, it is unknown.
 */
export function* justRecipes(
  file: SourceFile,
  budget: Budget,
  isGivenByCaller: (name: string) => boolean,
): Iterable<Script[]> {
  const folder = folderOf(file.path);
  const variables = new Map([["justfile_directory()", scalar(rooted(folder))]]);
  const environment = new Map<string, Values>();
  const recipes: { parameters: string; body: LogicalLine[] }[] = [];

  let body: LogicalLine[] | undefined;
  for (const line of logicalLines(file)) {
    if (line.text.startsWith("#")) continue;
    if (/^(\s|$)/.test(line.text)) {
      if (line.text.trim() !== "") body?.push(line);
      continue;
    }
    const [, exported, name, expression = ""] = VARIABLE.exec(line.text) ?? [];
    const parameters = RECIPE.exec(line.text.slice(0, 2000))?.[1];
    body = parameters === undefined ? undefined : [];
    if (body) recipes.push({ parameters: parameters ?? "", body });
    if (name === undefined) continue;
    const isOpen = /^(""|'')\s*(#|$)/.test(expression) && isGivenByCaller(name);
    const known = isOpen ? undefined : evaluate(expression, (other) => variables.get(other), budget);
    const values = known ?? scalar(unknown(`{{${name}}}`));
    variables.set(name, values);
    if (exported) environment.set(name, values);
  }

  for (const { parameters, body } of recipes) {
    if (body[0]?.text.trim().startsWith("#!") && !hasShellShebang(body[0].text.trim())) continue;
    const own = parametersOf(parameters, (name) => variables.get(name), budget);
    const lookUp: Lookup = (name) => own.get(name) ?? variables.get(name);
    const indent = body[0]?.text.search(/\S/) ?? 0;
    const lines = body.map((line) => {
      const texts = interpolate(line.text.slice(indent).replace(/^[@-]{1,2}(?!-)/, ""), lookUp, budget);
      return texts.map(([text = ""]) => snippetAt(text, line));
    });
    yield asOneScript(lines).map((script) => ({ ...script, environment, folders: [folder] }));
  }
}

function parametersOf(text: string, lookUp: Lookup, budget: Budget): Map<string, Values> {
  return new Map(
    [...text.matchAll(PARAMETER)].map(([, variadic, name = "", fallback]) => {
      const values = fallback === undefined ? undefined : evaluate(fallback, lookUp, budget);
      const spelling = `{{${name}}}`;
      return [name, values ? overridable(spelling, values) : scalar((variadic ? unknownList : unknown)(spelling))];
    }),
  );
}

function interpolate(text: string, lookUp: Lookup, budget: Budget): Values {
  const parts = text.split(/\{\{(.{0,500}?)\}\}/).map((part, index) => {
    if (index % 2 === 0) return scalar(part);
    return evaluate(part, lookUp, budget) ?? scalar(unknown(`{{${part}}}`));
  });
  return sum(parts, budget);
}

/** Strings and names joined by `+` or `/`, a default from the environment, or a choice between two such. */
function evaluate(expression: string, lookUp: Lookup, budget: Budget): Values | undefined {
  const text = expression.replaceAll("\\\n", " ").trim();
  const [, then, otherwise = ""] = /^if [^{}]*\{([^{}]*)\} *else *\{([^{}]*)\}$/.exec(text) ?? [];
  if (then !== undefined) {
    const first = evaluate(then, lookUp, budget);
    const second = evaluate(otherwise, lookUp, budget);
    return first && second && either(first, second);
  }
  const [, name, fallback] = /^env(?:_var_or_default)?\(["'](\w+)["'], *["']([^"']*)["']\)$/.exec(text) ?? [];
  if (fallback !== undefined) return overridable(`$${name}`, scalar(fallback));

  const terms: string[] = text.match(TERM) ?? [];
  const comment = terms.findIndex((term) => term.startsWith("#"));
  const values = terms.slice(0, comment === -1 ? undefined : comment).map((term, index) => {
    if (index % 2 === 1) return term === "+" ? scalar("") : term === "/" ? scalar("/") : undefined;
    return /^["']/.test(term) ? scalar(term.slice(1, -1).replaceAll('\\"', '"')) : lookUp(term);
  });
  return values.length % 2 === 1 && values.every((value) => value !== undefined) ? sum(values, budget) : undefined;
}

function sum(parts: readonly Values[], budget: Budget): Values {
  return parts.reduce((left, right) => joinTexts(left, right, budget), scalar(""));
}
