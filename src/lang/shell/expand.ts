import type { ParsedScript, Word, WordPart } from "unbash";
import type { Budget } from "../../model/index.js";
import { expandParameter } from "./parameters.js";
import { unknown } from "./unknown.js";
import { concatenate, joinTexts, scalar, type Values, type Words } from "./values.js";
import type { Variables } from "./variables.js";

/** What expanding a word needs from the shell that runs it. */
export interface Expander {
  readonly variables: Variables;
  readonly budget: Budget;
  /** Runs `$(…)`, and gives what it prints if that can be told. */
  substitute(script: ParsedScript): Values | undefined;
}

const STEPS_PER_FIELD = 4;

type Expandable = Pick<Word, "value" | "parts">;

// While a word is built it is one string, in which these mark where it splits and that quotes keep it even if empty.
const BREAK = "\uE010";
const KEEP = "\uE011";

/** The arguments that some words become, after expansion and splitting. */
export function expandWords(words: readonly Expandable[], shell: Expander): Values {
  let line: Values = [[]];
  // Words with one meaning are gathered first, or a long array would be copied once for each of them.
  let pending: string[] = [];
  for (const word of words) {
    const values = expandMarked(word, shell, true).map(([text = ""]) => fieldsOf(text));
    for (const fields of values) shell.budget.spend(fields.length * STEPS_PER_FIELD);
    if (values.length === 1) {
      for (const field of values[0] ?? []) pending.push(field);
    } else {
      line = chargeFor(concatenate(concatenate(line, [pending]), values), shell, values.length);
      pending = [];
    }
  }
  return concatenate(line, [pending]);
}

/** The one string that a word becomes where nothing splits, as in an assignment. */
export function expandText(word: Expandable, shell: Expander): Values {
  return expandMarked(word, shell, false).map(([text = ""]) => [text.replaceAll(BREAK, " ").replaceAll(KEEP, "")]);
}

function fieldsOf(marked: string): Words {
  return marked.split(BREAK).flatMap((field) => (field === "" ? [] : field.replaceAll(KEEP, "")));
}

function expandMarked(word: Expandable, shell: Expander, splits: boolean): Values {
  return word.parts ? expandParts(word.parts, shell, splits) : chargeFor(scalar(word.value), shell);
}

function expandParts(parts: readonly WordPart[], shell: Expander, splits: boolean): Values {
  return shell.budget.nested(() => {
    let text = scalar("");
    for (const [index, part] of parts.entries()) {
      const list = part.type === "BraceExpansion" && splits ? braceItems(part) : undefined;
      if (list) {
        const rest = expandParts(parts.slice(index + 1), shell, splits);
        return joinTexts(text, rest, shell.budget, (head, tail) => {
          const ends = tail.split(BREAK);
          shell.budget.spendOnText(list.length * (tail.length + ends.length * (head.length + part.text.length + 200)));
          return list.flatMap((item) => ends.map((end) => head + item + end)).join(BREAK);
        });
      }
      text = joinTexts(text, expandPart(part, shell, splits), shell.budget);
    }
    return text;
  });
}

function braceItems({ text }: WordPart): string[] | undefined {
  return /^\{[\w./,=-]*\}$/.test(text) && text.includes(",") ? text.slice(1, -1).split(",") : undefined;
}

function expandPart(part: WordPart, shell: Expander, splits: boolean): Values {
  const marked = (values: Values) =>
    values.map((words) => [splits ? words.join(" ").replace(separators(shell), BREAK) : words.join(BREAK + KEEP)]);
  switch (part.type) {
    case "Literal":
    case "Glob":
      return scalar(part.value);
    case "SingleQuoted":
    case "AnsiCQuoted":
      return scalar(KEEP + part.value);
    case "DoubleQuoted":
    case "LocaleString": {
      // An empty "${array[@]}" is no argument at all.
      const keep = /^"\$(@|\{.*@.*\})"$/.test(part.text) ? "" : KEEP;
      return expandParts(part.parts, shell, false).map(([text = ""]) => [keep + text]);
    }
    case "SimpleExpansion":
    case "ParameterExpansion": {
      const parameter = part.type === "SimpleExpansion" ? { text: part.text, parameter: part.text.slice(1) } : part;
      return marked(expandParameter(parameter, shell.variables, (word) => expandText(word, shell)));
    }
    case "CommandExpansion":
      return marked((part.script && shell.substitute(part.script)) ?? scalar(unknown(part.text)));
    case "ProcessSubstitution":
      if (part.script) shell.substitute(part.script);
      return scalar(`/dev/fd/${unknown(part.text)}`);
    default:
      return scalar(unknown(part.text));
  }
}

/** White space, and any punctuation that the script has put in `IFS`. */
function separators({ variables }: Expander): RegExp {
  const added = variables
    .get("IFS")
    ?.flat()
    .join("")
    .replace(/[^,;:|]/g, "");
  return added ? new RegExp(`[ \\t\\n${added}]+`, "g") : /[ \t\n]+/g;
}

function chargeFor(values: Values, { budget }: Expander, times = 1): Values {
  for (const words of values) budget.spendOnText(times * words.reduce((sum, word) => sum + word.length + 8, 0));
  return values;
}
