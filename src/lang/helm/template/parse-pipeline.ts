import type { Location } from "../../../model/index.js";
import { TemplateError } from "../errors.js";
import { checkDepth } from "../limits.js";
import { unquote, type Token } from "./lexer.js";
import type { Command, Operand, Pipeline } from "./syntax.js";

const CONSTANTS = new Map([
  ["true", true],
  ["false", false],
  ["nil", null],
]);

/** Parses all of the tokens as `$a, $b := command | command`. */
export function parsePipeline(tokens: readonly Token[], at: Location): Pipeline {
  let next = 0;

  function refuse(): never {
    const token = tokens[next];
    throw new TemplateError("syntax", token ? `unexpected ${token.text}` : "an action lacks a value", at);
  }

  function isMark(index: number, ...marks: string[]): boolean {
    const token = tokens[index];
    return token?.kind === "mark" && marks.includes(token.text);
  }

  function atEnd(): boolean {
    return next === tokens.length || isMark(next, ")");
  }

  function pipeline(depth: number): Pipeline {
    checkDepth(depth);
    const variables: string[] = [];
    let declares = false;
    for (let token = tokens[next]; token?.kind === "variable" && isMark(next + 1, ",", ":=", "=");) {
      variables.push(token.text);
      declares = isMark(next + 1, ":=");
      next += 2;
      token = isMark(next - 1, ",") ? tokens[next] : undefined;
    }
    const commands = [command(depth)];
    while (isMark(next, "|")) {
      next++;
      if (!atEnd()) commands.push(command(depth));
    }
    return { kind: "pipeline", variables, declares, commands };
  }

  function command(depth: number): Command {
    const head = operand(depth);
    const args: Operand[] = [];
    while (!atEnd() && !isMark(next, "|")) args.push(operand(depth));
    return { head, args };
  }

  function operand(depth: number): Operand {
    const names: string[] = [];
    const startsAtDot = tokens[next]?.kind === "field";
    const of: Operand = startsAtDot ? { kind: "dot" } : term(depth);
    for (let token = tokens[next]; token?.kind === "field"; token = tokens[++next]) {
      if (!token.attached && !(startsAtDot && names.length === 0)) break;
      names.push(token.text.slice(1));
    }
    return names.length === 0 ? of : { kind: "fields", of, names };
  }

  function term(depth: number): Operand {
    const token = tokens[next];
    if (!token || (token.kind === "mark" && !isMark(next, ".", "("))) refuse();
    next++;
    const { kind, text } = token;
    if (kind === "string") return { kind: "constant", value: unquote(text) };
    if (kind === "character") return { kind: "constant", value: BigInt(unquote(text).codePointAt(0) ?? 0) };
    if (kind === "number") return { kind: "constant", value: parseNumber(text) };
    if (kind === "variable") return { kind, name: text };
    if (kind === "word") {
      const value = CONSTANTS.get(text);
      return value === undefined ? { kind: "function", name: text } : { kind: "constant", value };
    }
    if (text === ".") return { kind: "dot" };
    const inner = pipeline(depth + 1);
    if (!isMark(next, ")")) refuse();
    next++;
    return inner;
  }

  const whole = pipeline(0);
  return next < tokens.length ? refuse() : whole;
}

function parseNumber(literal: string): bigint | number {
  const digits = literal.replace(/^[+-]|_/g, "").replace(/^0(?=[0-7]+$)/, "0o");
  const negative = literal.startsWith("-");
  if (/^(\d{1,19}|0x[\da-f]{1,16}|0o[0-7]{1,22}|0b[01]{1,64})$/i.test(digits)) {
    return negative ? -BigInt(digits) : BigInt(digits);
  }
  return negative ? -Number(digits) : Number(digits);
}
