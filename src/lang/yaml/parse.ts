import { YAMLException, parseEvents } from "js-yaml";
import { countNewlines, lineOf, perFile } from "../../model/index.js";
import type { Location, Problem, Scan } from "../../model/index.js";
import { Composer, MAX_ALIASED_NODES, MAX_DEPTH, UnknownAlias } from "./compose.js";
import type { DuplicateKey, FileState } from "./compose.js";
import { scalarNode, unknownNode } from "../../model/index.js";
import type { YamlNode } from "../../model/index.js";
import { cutSchemas } from "./schemas.js";
import { shapeUnknownLines } from "./unknown-lines.js";

/** How many characters of one file may be parsed again after a repair. */
const MAX_REPARSED = 4_000_000;
/** How many documents of one file may fail before the rest is given up. */
const MAX_PROBLEMS = 1000;
const MAX_DOCUMENTS = 50_000;
/** The parser keeps some 250 bytes for each value, however short it is. */
const MAX_VALUES = 1_000_000;

export interface YamlProblem extends Problem, Location {
  /** What is wrong, without the line: `reason` is a whole phrase made of both. */
  readonly cause: string;
}

export interface ParsedYaml {
  /** The root of each document that parsed and is not empty. */
  readonly documents: readonly YamlNode[];
  readonly problems: readonly YamlProblem[];
  /** As in Kubernetes, the last value of a key wins. These are the later occurrences. */
  readonly duplicateKeys: readonly DuplicateKey[];
}

/** Where a line of the text, counted from 1, was written. */
export type Locate = (line: number) => Location;

interface State extends FileState {
  readonly substitute: (text: string) => string;
  reparsed: number;
}

/** A file's YAML or JSON, parsed once. */
export const parseYamlFile = perFile((file) => parseYaml(file.text, file.path));

/**
 * Parses YAML or JSON, and never throws. Rendered text gives a `Locate` for its source, and holds
 * `UNKNOWN` for whatever could not be evaluated: part of a scalar, a value, or whole lines.
 *
 * @param substitute Rewrites each piece just before it is parsed, within its lines.
 */
export function parseYaml(text: string, source: string | Locate, substitute = (piece: string) => piece): ParsedYaml {
  const locate: Locate = typeof source === "string" ? (line) => ({ path: source, line }) : source;
  const state: State = { substitute, aliasedNodes: 0, reparsed: 0, duplicateKeys: [], anchors: new Map() };
  const documents: YamlNode[] = [];
  const problems: YamlProblem[] = [];

  const excess = limitExceededBy(text);
  if (excess) return { documents, problems: [pastLimit(excess, locate(1))], duplicateKeys: [] };

  let linesAbove = 0;
  let previous = "";
  // Each document is parsed alone, so that a bad one hides no other.
  for (const part of splitDocuments(text)) {
    linesAbove += countNewlines(previous);
    previous = part;
    const above = linesAbove;
    const locateInPart: Locate = (line) => locate(above + line);
    if (problems.length === MAX_PROBLEMS) {
      problems.push(pastLimit(`more than ${MAX_PROBLEMS} documents do not parse`, locateInPart(1)));
      break;
    }
    try {
      const roots = parseDocument(part, locateInPart, state);
      for (const root of roots) if (root.kind !== "scalar" || root.value !== null) documents.push(root);
    } catch (error) {
      problems.push(problemOf(error, locateInPart));
    }
  }

  if (state.refusedAlias) {
    problems.push(
      pastLimit(`aliases expand beyond ${MAX_ALIASED_NODES} nodes or ${MAX_DEPTH} levels`, state.refusedAlias),
    );
  }
  return { documents, problems, duplicateKeys: state.duplicateKeys };
}

/** Lists a file as skipped for the most serious of its problems, if it has any. */
export function skipProblems(scan: Scan, problems: readonly YamlProblem[]): void {
  const limit = problems.find((problem) => problem.pastLimit);
  if (limit) scan.skipPastLimit(limit.path, limit.reason);
  else if (problems[0]) scan.skip(problems[0].path, problems[0].reason);
}

function* splitDocuments(text: string): Generator<string> {
  let start = 0;
  for (const { index } of text.matchAll(/\n---(?!\S)/g)) {
    yield text.slice(start, index + 1);
    start = index + 1;
  }
  yield text.slice(start);
}

/** Counts separators, without parsing. Only a large text can have too many. */
function limitExceededBy(text: string): string | undefined {
  const exceeds = (separator: RegExp, limit: number) => {
    let count = 0;
    while (text.length > limit && count <= limit && separator.test(text)) count++;
    return count > limit;
  };
  if (exceeds(/\n---/g, MAX_DOCUMENTS)) return `there are more than ${MAX_DOCUMENTS} documents`;
  return exceeds(/[,:[{]|[-?]\s/g, MAX_VALUES) ? `there are more than ${MAX_VALUES} values` : undefined;
}

function parseDocument(text: string, locate: Locate, state: State): YamlNode[] {
  const { rest, schemas } = cutSchemas(text);
  if (schemas.length === 0) return compose(text, locate, state);

  const deferred = new Map(
    schemas.map(({ line, lineInRest, text }) => [lineInRest, () => parseSchema(text, (n) => locate(line + n), state)]),
  );
  const resumes = [0, ...schemas.map(({ lineInRest }) => lineInRest + 1)];
  const locateInRest: Locate = (line) => locate(line + (schemas[lineOf(resumes, line) - 2]?.linesCut ?? 0));
  try {
    const roots = compose(rest, locateInRest, state, deferred);
    if (deferred.size === 0) return roots;
  } catch (error) {
    if (!(error instanceof UnknownAlias)) throw error;
  }
  // What was cut held an anchor, or was part of a string.
  return compose(text, locate, state);
}

function parseSchema(text: string, locate: Locate, state: State): YamlNode {
  try {
    return compose(text, locate, state)[0] ?? scalarNode(null, locate(0));
  } catch (error) {
    return unknownNode(problemOf(error, locate));
  }
}

function compose(text: string, locate: Locate, state: State, deferred?: Map<number, () => YamlNode>): YamlNode[] {
  text = shapeUnknownLines(state.substitute(text).replace(/^%(YAML|TAG) .*/gm, ""));
  for (;;) {
    try {
      const events = parseEvents(maskVariables(text), { maxDepth: MAX_DEPTH });
      return new Composer(text, events, state, locate, deferred).roots();
    } catch (error) {
      const repaired = state.reparsed < MAX_REPARSED ? indentContinuation(text, error) : undefined;
      if (repaired === undefined) throw error;
      state.reparsed += Math.max(text.length, 1000);
      text = repaired;
    }
  }
}

/** The braces of `{name: ${NAME}}` are gone by the time it is applied. Offsets stay, so values are read unmasked. */
function maskVariables(text: string): string {
  return text.replace(/\$\{\w+\}/g, (variable) => "$".repeat(variable.length));
}

/**
 * Kubernetes accepts a `]` level with its key, or a quoted text that goes on further left, and js-yaml
 * does not. Leading space means nothing there, so adding some keeps the value.
 */
function indentContinuation(text: string, error: unknown): string | undefined {
  if (!(error instanceof YAMLException) || error.reason !== "deficient indentation" || !error.mark) return undefined;
  if (error.mark.position >= text.length) return undefined;
  const start = text.lastIndexOf("\n", error.mark.position - 1) + 1;
  return `${text.slice(0, start)}${" ".repeat(32)}${text.slice(start)}`;
}

function problemOf(error: unknown, locate: Locate): YamlProblem {
  if (error instanceof UnknownAlias) return invalid(error.message, error.at);
  if (!(error instanceof YAMLException)) throw error;
  const at = locate((error.mark?.line ?? 0) + 1);
  if (error.reason.includes("maxDepth")) return pastLimit(`nesting is deeper than ${MAX_DEPTH} levels`, at);
  return invalid(error.reason === "deficient indentation" ? "a bracket or quote is not closed" : error.reason, at);
}

function invalid(cause: string, { path, line }: Location): YamlProblem {
  return { path, line, cause, pastLimit: false, reason: `is not valid YAML at line ${line}: ${cause}` };
}

function pastLimit(cause: string, { path, line }: Location): YamlProblem {
  return { path, line, cause, pastLimit: true, reason: `is past a limit at line ${line}: ${cause}` };
}
