// The `house` key of a config.
import { z } from "zod";
import { HOUSE_SUBJECTS, SEVERITIES, type HouseRule } from "../model/index.js";

const MAX_RULES = 100;
const ID = "[a-z0-9]+(-[a-z0-9]+)*";

/** A key under `rules`. Its rule may be defined in another file. */
export const HOUSE_RULE_KEY = new RegExp(`^house/${ID}$`);

const text = z.string().min(1);

export const houseSchema = z
  .array(
    z.strictObject({
      id: z
        .string()
        .max(64)
        .regex(new RegExp(`^${ID}$`), "must be lower-case words joined by hyphens, such as no-secret-deletes")
        .describe("Findings are reported as house/ID."),
      each: z.enum(HOUSE_SUBJECTS).describe("What the rule is held against."),
      when: text.optional().describe("In CEL: whether the rule applies."),
      require: text.describe("In CEL: what must then be true."),
      message: text.max(1000).describe("What a finding says, as plain text."),
      severity: z.enum(SEVERITIES).default("warning"),
      url: text.max(500).optional().describe("Where to read more."),
    }),
  )
  .refine((rules) => rules.length <= MAX_RULES, `must have at most ${MAX_RULES} rules`)
  .default([])
  .describe("Conventions of your own, in CEL.");

/**
 * Gives each rule of a list the lines that state it.
 * @param lineIn Takes a route from that list.
 */
export function withSources(
  rules: z.output<typeof houseSchema>,
  path: string,
  lineIn: (route: readonly PropertyKey[]) => number,
): HouseRule[] {
  return rules.map((rule, index) => {
    const lineOf = (...key: string[]) => lineIn([index, ...key]);
    // A block scalar ends in a line end, and a message is shown as one line.
    const message = rule.message.trim().replace(/\s+/g, " ");
    return { ...rule, message, source: { path, line: lineOf(), when: lineOf("when"), require: lineOf("require") } };
  });
}

/** The mistakes in the rules of one list, each with its file and line. */
export async function houseProblems(rules: readonly HouseRule[]): Promise<string[]> {
  if (rules.length === 0) return [];
  const { mistakeIn } = await import("../house/index.js");
  return rules.flatMap((rule) => {
    const { id, each, source } = rule;
    const at = (line: number, problem: string) => `${source.path}:${line}: house/${id}${problem}.`;
    const first = rules.find((other) => other.id === id) ?? rule;
    const problems = first === rule ? [] : [at(source.line, ` is already defined on line ${first.source.line}`)];
    for (const part of ["when", "require"] as const) {
      const expression = rule[part];
      const mistake = expression && mistakeIn(expression, each);
      if (mistake) problems.push(at(source[part], `: \`${part}\` ${mistake}`));
    }
    return problems;
  });
}
