import type { Location } from "../../../model/index.js";
import { TemplateError } from "../errors.js";
import { checkDepth } from "../limits.js";
import { TracedText } from "../traced-text.js";
import { lex, unquote, type Token } from "./lexer.js";
import { parsePipeline } from "./parse-pipeline.js";
import type { Branch, Block, Define, Node, Pipeline, Template } from "./syntax.js";

interface Action {
  readonly tokens: readonly Token[];
  readonly offset: number;
  readonly at: Location;
}

/**
 * Parses Go's text/template language, or throws a `TemplateError`.
 * @param locate Where a line of the source, from 1, was written, if that is not the same line of `path`.
 */
export function parseTemplate(source: string, path: string, locate?: (line: number) => Location): Template {
  const pieces = lex(source, path);
  const defines = new Map<string, Define>();

  function traced(text: string, line: number): TracedText {
    if (!locate) return TracedText.copiedFrom({ path, line }, text);
    const lines = text.split("\n");
    return TracedText.ofLines(
      lines,
      lines.map((_, index) => locate(line + index)),
    );
  }

  /** Reads up to the `else` or `end` that closes the list, or to the end of the source. */
  function list(depth: number): { body: Node[]; closer?: Action } {
    checkDepth(depth);
    const body: Node[] = [];
    for (let step = pieces.next(); !step.done; step = pieces.next()) {
      const piece = step.value;
      if (piece.kind === "text") {
        body.push({ kind: "text", text: traced(piece.text, piece.line) });
        continue;
      }
      const action = { ...piece, at: locate?.(piece.line) ?? { path, line: piece.line } };
      const keyword = action.tokens[0]?.text;
      if (keyword === "else" || keyword === "end") return { body, closer: action };
      if (keyword === "define" || keyword === "block") define(action, depth);
      if (keyword !== "define") body.push(statement(action, depth));
    }
    return { body };
  }

  function statement(action: Action, depth: number): Node {
    const { tokens, at } = action;
    const keyword = tokens[0]?.text;
    if (keyword === "if" || keyword === "with" || keyword === "range") return block(action, depth);
    if (keyword === "break" || keyword === "continue") return { kind: keyword };
    const calls = keyword === "template" || keyword === "block";
    return { kind: "action", pipeline: calls ? asInclude(action) : parsePipeline(tokens, at), at };
  }

  function block(opener: Action, depth: number): Block {
    const branches: Branch[] = [];
    for (let action = opener; action.tokens[0]?.text !== "end";) {
      const [word, ...rest] = action === opener ? action.tokens : action.tokens.slice(1);
      const keyword = word?.text ?? "else";
      if (!isBranchKeyword(keyword) || branches.at(-1)?.keyword === "else") refuse("misplaced else", action);
      const test = word && parsePipeline(rest, action.at);
      const { body, closer = refuse(`${keyword} has no end`, action) } = list(depth + 1);
      const written = source.slice(action.offset, closer.offset);
      const startsObject = /^(---|kind:)/m.test(written);
      const changesMaps = /[=({|-] *(set|unset|(mustM|m)erge\w*) [$.(]/.test(written);
      branches.push({
        keyword,
        test,
        body,
        source: written,
        prints: body.some(prints),
        startsObject,
        changesMaps,
        at: action.at,
      });
      action = closer;
    }
    return {
      kind: "block",
      branches,
      assigns: [...new Set(branches.flatMap((branch) => branch.body.flatMap(assigned)))],
    };
  }

  function define(action: Action, depth: number): void {
    const name = nameIn(action);
    const { body, closer } = list(depth + 1);
    if (closer?.tokens[0]?.text !== "end") refuse("define has no end", action);
    defines.set(name, { body, source: source.slice(action.offset, closer.offset) });
  }

  const { body, closer } = list(0);
  if (closer) refuse(`unexpected ${closer.tokens[0]?.text}`, closer);
  return { body, defines };
}

/** `template "name" data` writes what `include "name" (data)` returns. */
function asInclude(action: Action): Pipeline {
  const data = action.tokens.slice(2);
  const args = [
    { kind: "constant", value: nameIn(action) } as const,
    data.length > 0 ? parsePipeline(data, action.at) : ({ kind: "constant", value: null } as const),
  ];
  const head = { kind: "function", name: "include" } as const;
  return { kind: "pipeline", variables: [], declares: false, commands: [{ head, args }] };
}

function nameIn(action: Action): string {
  const name = action.tokens[1];
  return name?.kind === "string" ? unquote(name.text) : refuse("a template's name must be a string", action);
}

function isBranchKeyword(word: string): word is Branch["keyword"] {
  return word === "if" || word === "with" || word === "range" || word === "else";
}

function prints(node: Node): boolean {
  if (node.kind === "text") return /\S/.test(node.text.text);
  if (node.kind === "block") return node.branches.some((branch) => branch.prints);
  return node.kind === "action" && node.pipeline.variables.length === 0;
}

function assigned(node: Node): readonly string[] {
  if (node.kind === "block") return node.assigns;
  return node.kind === "action" && !node.pipeline.declares ? node.pipeline.variables : [];
}

function refuse(message: string, { at }: Action): never {
  throw new TemplateError("syntax", message, at);
}
