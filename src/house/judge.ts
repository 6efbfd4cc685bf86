// Holds one house rule against its subjects.
import { Budget, PastLimit, type HouseRule } from "../model/index.js";
import { compile, type Compiled } from "./cel/compile.js";
import { evaluate } from "./cel/evaluate.js";
import { Failure, typeOf } from "./cel/functions.js";
import type { Subject } from "./subjects.js";
import { Unknown } from "./value.js";
import { VARIABLES } from "./variables.js";

/** A rule may take these steps on a tree, and more for each subject, so that a repository's size alone fails none. */
const STEPS = { base: 1_000_000, perSubject: 1000 };

export type Part = "when" | "require";

export interface CompiledRule extends Readonly<Partial<Record<Part, Compiled>>> {
  readonly require: Compiled;
}

export type Verdict =
  | { readonly state: "unmatched" | "conforms" }
  | { readonly state: "violates"; readonly absentField?: string }
  | { readonly state: "unknown"; readonly why: string };

export interface Judgement {
  readonly verdicts: ReadonlyMap<Subject, Verdict>;
  /** A fault of the config. `why` completes a sentence that starts with the expression's name. */
  readonly mistake?: { readonly part: Part; readonly why: string };
}

/** Throws `Mistake`, which a config that has been loaded is free of. */
export function compileRule({ each, when, require }: HouseRule): CompiledRule {
  const variables = VARIABLES[each];
  return { when: when === undefined ? undefined : compile(when, variables), require: compile(require, variables) };
}

export function judge(rule: CompiledRule, subjects: readonly Subject[]): Judgement {
  const budget = new Budget({ steps: STEPS.base + STEPS.perSubject * subjects.length });
  let overrun: Judgement["mistake"];
  const gaveBoolean = new Set<Part>();
  const wrongTypes = new Map<Part, string>();

  function test(part: Part, { variables, entry }: Subject): boolean | Unknown | Failure {
    const compiled = rule[part];
    if (!compiled) return true;
    if (overrun) return new Unknown(`\`${overrun.part}\` ${overrun.why}`);
    try {
      const result = evaluate(compiled.expr, variables, budget);
      if (typeof result === "boolean") gaveBoolean.add(part);
      if (typeof result === "boolean" || result instanceof Unknown || result instanceof Failure) return result;
      const type = `a value of type ${typeOf(result)}`;
      if (!wrongTypes.has(part)) wrongTypes.set(part, `${type}, as it does for ${entry.subject}`);
      return new Failure(`it gives ${type}`);
    } catch (error) {
      if (!(error instanceof PastLimit)) throw error;
      overrun = { part, why: `${error.message}, and got as far as ${entry.subject}` };
      return new Unknown(`\`${part}\` ${overrun.why}`);
    }
  }

  const verdicts = new Map(subjects.map((each) => [each, verdictOn(each, (part) => test(part, each))]));
  // One odd value, such as a quoted "true", is that object's fault and not the rule's.
  const [neverBoolean] = [...wrongTypes]
    .filter(([part]) => !gaveBoolean.has(part))
    .map(([part, type]) => ({ part, why: `must give true or false, not ${type}` }));
  return { verdicts, mistake: overrun ?? neverBoolean };
}

function verdictOn({ finding }: Subject, test: (part: Part) => boolean | Unknown | Failure): Verdict {
  const when = test("when");
  if (when === false || absentFieldOf(when) !== undefined) return { state: "unmatched" };
  const require = test("require");
  // Whether or not the rule applies, it is not broken.
  if (require === true && !(when instanceof Failure)) return { state: when === true ? "conforms" : "unmatched" };
  if (when !== true) return doubtOf("when", when);
  const absentField = absentFieldOf(require);
  if (typeof require !== "boolean" && absentField === undefined) return doubtOf("require", require);
  return finding instanceof Unknown ? { state: "unknown", why: finding.reason } : { state: "violates", absentField };
}

function absentFieldOf(result: boolean | Unknown | Failure): string | undefined {
  return result instanceof Failure ? result.absentField : undefined;
}

function doubtOf(part: Part, doubt: Unknown | Failure): Verdict {
  return { state: "unknown", why: doubt instanceof Unknown ? doubt.reason : `\`${part}\` fails, since ${doubt.cause}` };
}
