import { perFile } from "../../model/index.js";
import { logicalLines, type LogicalLine } from "../shell/logical-lines.js";
import { splitOutsideReferences } from "./references.js";

export interface Assignment {
  readonly kind: "assignment";
  readonly name: string;
  readonly operator: string;
  readonly value: string;
  readonly exported: boolean;
  /** It has the `override` directive, so the command line can't replace it. */
  readonly overrides: boolean;
}

export interface MakeRule {
  readonly kind: "rule";
  readonly targets: string;
  readonly prerequisites: string;
  /** Of `target: NAME = value`. */
  readonly variable?: Assignment;
  /** The lines of every branch of its conditionals. */
  readonly recipe: LogicalLine[];
}

/** An `ifeq`, `ifdef` or the like. */
interface Conditional {
  readonly kind: "conditional";
  readonly arms: Statement[][];
  /** It ends in a plain `else`, so one branch is always taken. */
  exhaustive: boolean;
}

export type Statement =
  Assignment | MakeRule | Conditional | { readonly kind: "include" | "export"; readonly words: string };

const ASSIGNMENT = /^((?:(?:export|override|private)\s+)*)([^\s:=#]+?)\s*(:{1,3}=|[?+!]?=)\s*(.*)$/s;
const DEFINE = /^((?:(?:export|override)\s+)*)define\s+([^\s:?+=]+)\s*(\S*)/;
const EVALUATED = /\$[({]eval +\$[({](?:call +)?([\w.-]+)/g;
const CONDITION = /^ifn?(eq|def)\b/;

export const parseMakefile = perFile((file): readonly Statement[] => {
  const top: Statement[] = [];
  const open: Conditional[] = [];
  const prefix = /^\.RECIPEPREFIX\s*[:+]?=\s*(\S)/m.exec(file.text)?.[1] ?? "\t";
  const evaluated = new Set([...file.text.matchAll(EVALUATED)].map(([, name]) => name));
  let rule: MakeRule | undefined;

  const lines = logicalLines(file).values();
  for (const line of lines) {
    if (rule && line.text.startsWith(prefix)) {
      rule.recipe.push({ ...line, text: line.text.slice(1) });
      continue;
    }
    const text = unfolded(line.text)
      .replace(/(?<!\\)#.*/s, "")
      .trim();
    const enclosing = open.at(-1);
    const block = enclosing?.arms.at(-1) ?? top;
    if (CONDITION.test(text)) {
      const conditional: Conditional = { kind: "conditional", arms: [[]], exhaustive: false };
      block.push(conditional);
      open.push(conditional);
    } else if (enclosing && /^else\b/.test(text)) {
      enclosing.arms.push([]);
      enclosing.exhaustive = text === "else";
    } else if (text === "endif") {
      open.pop();
    } else if (text !== "") {
      const body = DEFINE.test(text) ? bodyOfDefinition(lines) : undefined;
      const statement = body ? definitionOf(text, body) : statementOf(text, line);
      if (statement) block.push(statement);
      if (body && statement?.kind === "assignment" && evaluated.has(statement.name)) block.push(templateRule(body));
      rule = statement?.kind === "rule" ? statement : undefined;
    }
  }
  return top;
});

export function unfolded(text: string): string {
  return text
    .split("\\\n")
    .map((part, index, { length }) => (length === 1 ? part : index === 0 ? part.trimEnd() : part.trim()))
    .join(" ");
}

/** Takes the lines up to the `endef` of a `define`. */
function bodyOfDefinition(lines: Iterator<LogicalLine, undefined>): LogicalLine[] {
  const body: LogicalLine[] = [];
  let depth = 1;
  for (let line = lines.next().value; line; line = lines.next().value) {
    if (DEFINE.test(line.text)) depth++;
    if (/^\s*endef\b/.test(line.text) && --depth === 0) break;
    body.push(line);
  }
  return body;
}

function definitionOf(text: string, body: readonly LogicalLine[]): Assignment {
  const [, modifiers = "", name = "", operator] = DEFINE.exec(text) ?? [];
  const value = body.map((line) => unfolded(line.text)).join("\n");
  return { kind: "assignment", name, operator: operator || "=", value, ...modifiersOf(modifiers) };
}

function modifiersOf(text: string): Pick<Assignment, "exported" | "overrides"> {
  return { exported: text.includes("export"), overrides: text.includes("override") };
}

/** The recipes in a `define` that `$(eval …)` makes rules of. They are expanded twice, and their arguments stay unknown. */
function templateRule(body: readonly LogicalLine[]): MakeRule {
  const recipe = body
    .filter(({ text }) => text.startsWith("\t"))
    .map((line) => ({ ...line, text: line.text.slice(1).replaceAll("$$", "$") }));
  return { kind: "rule", targets: "", prerequisites: "", recipe };
}

function assignmentOf(text: string): Assignment | undefined {
  const [, modifiers = "", name, operator = "", value = ""] = ASSIGNMENT.exec(text) ?? [];
  return name === undefined ? undefined : { kind: "assignment", name, operator, value, ...modifiersOf(modifiers) };
}

function statementOf(text: string, line: LogicalLine): Statement | undefined {
  const assignment = assignmentOf(text);
  if (assignment) return assignment;
  const [, directive, words = ""] = /^(?:[-s](?=include))?(include|export)(?:\s+(.*))?$/.exec(text) ?? [];
  if (directive === "include" || directive === "export") return { kind: directive, words };

  const [targets = "", ...afterColon] = splitOutsideReferences(text, ":");
  if (afterColon.length === 0) return undefined;
  const rest = afterColon.join(":").replace(/^:/, "").trim();
  const variable = assignmentOf(rest);
  if (variable) return { kind: "rule", targets, prerequisites: "", variable, recipe: [] };
  const [prerequisites = "", ...inline] = splitOutsideReferences(rest, ";");
  return {
    kind: "rule",
    targets,
    prerequisites,
    recipe: inline.length > 0 ? [{ ...line, text: inline.join(";") }] : [],
  };
}
