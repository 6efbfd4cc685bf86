import type { Location } from "../../model/index.js";
import { YAML_1_1_FALSE, YAML_1_1_TRUE } from "./from-yaml.js";
import { TracedText } from "./traced-text.js";
import { Dict, isList, print, type Value } from "./value.js";

const LOOKS_TYPED =
  /^(|~|null|true|false|[-+]?(\.\d+|\d[\d_]*(\.\d*)?)(e[-+]?\d+)?|0x[\da-f_]+|0o[0-7]+|[-+]?\.inf|\.nan|\d+(:[0-5]?\d)+|\d{4}-\d\d-\d\d([T ]\d.*)?)$/i;
const NEEDS_QUOTES = /^([\s#,[\]{}&*!|>'"%@`]|[-?:](\s|$)|---|\.\.\.)|:(\s|$)|\s#|\s$/;
const NEEDS_ESCAPES = /[^\n -~\u00a0-\uffff]| \n/;

/**
 * Helm's `toYaml`, with each line traced to where its key was written. The quoting is Helm's too,
 * since `tpl` may read the result. Long lines are not folded.
 */
export function toYaml(root: Value, caller: Location): TracedText {
  const lines: string[] = [];
  const origins: Location[] = [];

  /** @param lead Starts the first line; the others start with `indent`. */
  function emit(value: Value, lead: string, indent: string, at: Location): void {
    if (isList(value) && value.length > 0) {
      for (const [index, item] of value.entries()) emit(item, `${index === 0 ? lead : indent}- `, `${indent}  `, at);
    } else if (value instanceof Dict && value.size > 0) {
      for (const [index, [key, item]] of value.sorted().entries()) {
        emitEntry(`${index === 0 ? lead : indent}${quoted(key)}:`, item, indent, value.sources.get(key)?.at ?? at);
      }
    } else {
      const [first, ...rest] = scalarLines(value);
      add(lead + first, at);
      for (const line of rest) add(line && (indent || "  ") + line, at);
    }
  }

  function emitEntry(key: string, value: Value, indent: string, at: Location): void {
    const size = isList(value) ? value.length : value instanceof Dict ? value.size : 0;
    if (size === 0) return emit(value, `${key} `, `${indent}  `, at);
    add(key, at);
    const inner = isList(value) ? indent : `${indent}  `;
    emit(value, inner, inner, at);
  }

  function add(line: string, at: Location): void {
    lines.push(line);
    origins.push(at);
  }

  emit(root, "", "", caller);
  return TracedText.ofLines(lines, origins);
}

function scalarLines(value: Value): [string, ...string[]] {
  if (isList(value)) return ["[]"];
  if (value instanceof Dict) return ["{}"];
  if (value === null || (typeof value !== "object" && typeof value !== "string")) return [String(value)];
  const text = print(value);
  if (!text.includes("\n") || NEEDS_ESCAPES.test(text) || text.endsWith(" ")) return [quoted(text)];
  const indentation = /^[ \n]/.test(text) ? "2" : "";
  const chomping = !text.endsWith("\n") ? "-" : text === "\n" || text.endsWith("\n\n") ? "+" : "";
  return [`|${indentation}${chomping}`, ...text.replace(/\n$/, "").split("\n")];
}

function quoted(text: string): string {
  const looksTyped = LOOKS_TYPED.test(text) || YAML_1_1_TRUE.test(text) || YAML_1_1_FALSE.test(text);
  if (looksTyped || text.includes("\n") || NEEDS_ESCAPES.test(text)) return JSON.stringify(text);
  return NEEDS_QUOTES.test(text) ? `'${text.replaceAll("'", "''")}'` : text;
}
