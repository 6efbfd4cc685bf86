import type { CaseItem, SyntaxNode, TestExpression, Word } from "unbash";
import { expandText, type Expander } from "./expand.js";
import { POSITIONAL } from "./parameters.js";
import { isKnown } from "./unknown.js";

/**
 * Decides the tests on a function's parameters and a loop's variable, so that each call takes only
 * its own branches. A test on a script's own settings is left open, since people edit those.
 */
export class Conditions {
  /** How many tests have been decided, each of which left some code unread. */
  decided = 0;
  readonly #bound: { has(name: string): boolean }[] = [];
  #openLoops = 0;

  constructor(private readonly shell: Expander) {}

  /** Runs code in which these variables hold the values of one call or one iteration. */
  binding(names: { has(name: string): boolean }, run: () => void): void {
    this.#bound.push(names);
    run();
    this.#bound.pop();
  }

  /** Runs code that stands for any number of iterations, in which its variables may hold other values. */
  repeating(run: () => void): void {
    this.#openLoops++;
    run();
    this.#openLoops--;
  }

  /** Whether a command succeeds, if it is a comparison whose outcome is certain. */
  outcomeOf(node: SyntaxNode | undefined): boolean | undefined {
    if (node?.type === "CompoundList") return node.commands.length === 1 ? this.outcomeOf(node.commands[0]) : undefined;
    if (node?.type === "Statement") return this.outcomeOf(node.command);
    if (node?.type === "TestCommand") return this.#test(node.expression);
    if (node?.type !== "Command" || !/^(\[|test)$/.test(node.name?.value ?? "")) return undefined;
    const [first, second, third, ...more] = node.args.filter((word) => word.type === "Word" && word.text !== "]");
    if (first?.type !== "Word" || second?.type !== "Word" || more.length > 0) return undefined;
    return third?.type === "Word" ? this.#compare(first, second.value, third) : this.#isEmpty(first.value, second);
  }

  /** The branches of a `case` that may be taken, if its word is certain. */
  armsFor(word: Word, items: readonly CaseItem[]): readonly CaseItem[] | undefined {
    const text = this.#valueOf(word);
    if (text === undefined || items.some(({ terminator }) => terminator?.includes("&"))) return undefined;
    const outcomes = items.map(({ pattern }) => pattern.map((each) => matches(text, each)));
    if (outcomes.flat().includes(undefined)) return undefined;
    this.decided++;
    return items.filter((_, index) => outcomes[index]?.includes(true)).slice(0, 1);
  }

  #test(test: TestExpression): boolean | undefined {
    if (test.type === "TestUnary") return this.#isEmpty(test.operator, test.operand);
    return test.type === "TestBinary" ? this.#compare(test.left, test.operator, test.right) : undefined;
  }

  #isEmpty(operator: string, word: Word): boolean | undefined {
    const text = /^-[nz]$/.test(operator) ? this.#valueOf(word) : undefined;
    return text === undefined ? undefined : this.#decide((text === "") === (operator === "-z"));
  }

  #compare(left: Word, operator: string, right: Word): boolean | undefined {
    const text = /^[=!]?=$/.test(operator) ? this.#valueOf(left) : undefined;
    const isMatch = text === undefined ? undefined : matches(text, right);
    return isMatch === undefined ? undefined : this.#decide(isMatch === (operator !== "!="));
  }

  #decide(outcome: boolean): boolean {
    this.decided++;
    return outcome;
  }

  #valueOf(word: Word): string | undefined {
    const name = /^"?\$\{?(\w+)(?::?-[\w-]*)?\}?"?$/.exec(word.text)?.[1]?.replace(/^[1-9]$/, POSITIONAL);
    if (name === undefined || this.#openLoops > 0 || !this.#bound.some((names) => names.has(name))) return undefined;
    const [[text] = [], ...others] = expandText(word, this.shell);
    return text !== undefined && others.length === 0 && isKnown(text) ? text : undefined;
  }
}

/** Undefined unless the pattern is plain text, with at most one unquoted `*`. */
function matches(text: string, pattern: Word): boolean | undefined {
  if (/^(["']?)[\w./=-]*\1$/.test(pattern.text)) return text === pattern.value;
  const [, start, end = ""] = /^([\w./=-]*)\*([\w./=-]*)$/.exec(pattern.text) ?? [];
  return start === undefined ? undefined : text.startsWith(start) && text.slice(start.length).endsWith(end);
}
