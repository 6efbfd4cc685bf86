import { forEachChild, type Command, type Function as FunctionNode, type Pipeline, type SyntaxNode } from "unbash";
import type { PipelineStage } from "./command.js";
import type { Conditions } from "./conditions.js";
import { expandText, expandWords, type Expander } from "./expand.js";
import { POSITIONAL } from "./parameters.js";
import { isKnown, unknown } from "./unknown.js";
import { scalar } from "./values.js";

/** How a command stands in the script around it. */
export interface CommandContext {
  /** Its status decides something, as in `if` or `&&`. */
  readonly tested?: boolean;
  /** It is a bare `! command` statement, which asserts that the command fails. */
  readonly expectedToFail?: boolean;
  /** The stages of its pipeline that come before it. */
  readonly upstream?: readonly PipelineStage[];
}

export interface Walker extends Expander {
  readonly conditions: Conditions;
  execute(command: Command, context: CommandContext): PipelineStage;
  define(definition: FunctionNode): void;
}

const MAX_ITERATIONS = 100;

/** Visits every command under a node in the order of a run that takes all branches. */
export function walk(node: SyntaxNode, shell: Walker, context: CommandContext = {}): void {
  shell.budget.nested(() => visit(node, shell, context));
}

function visit(node: SyntaxNode, shell: Walker, context: CommandContext): void {
  const { variables, conditions } = shell;
  const run = (child: SyntaxNode | undefined) => child && walk(child, shell, { upstream: context.upstream });
  const test = (child: SyntaxNode) => walk(child, shell, { tested: true });
  switch (node.type) {
    case "Command":
      return void shell.execute(node, context);
    case "Function":
      return shell.define(node);
    case "Word":
      return void expandText(node, shell);
    case "Pipeline":
      return walkPipeline(node, shell, context);
    case "Subshell":
      return variables.isolated(() => walk(node.body, shell, context));
    case "AndOr": {
      const [first, second, ...more] = node.commands;
      const outcome = more.length === 0 ? conditions.outcomeOf(first) : undefined;
      if (second && outcome !== undefined) return outcome === (node.operators[0] === "&&") ? test(second) : undefined;
      return node.commands.forEach((command, index) => {
        // `cd x && …` is how scripts say "and then"; after a test or `||`, the rest may not run.
        const isOptional = index > 0 && (node.operators[index - 1] === "||" || !isSetUp(node.commands[index - 1]));
        if (isOptional) variables.optional(() => test(command));
        else test(command);
      });
    }
    case "If": {
      const open: (() => void)[] = [];
      for (const arm of [node, ...node.elif]) {
        test(arm.clause);
        const outcome = conditions.outcomeOf(arm.clause);
        if (outcome !== false) open.push(() => run(arm.then));
        if (outcome) return variables.branches(open);
      }
      return variables.branches([...open, () => run(node.else)]);
    }
    case "Case": {
      run(node.word);
      const taken = conditions.armsFor(node.word, node.items);
      if (taken) return run(taken[0]?.body);
      const isExhaustive = node.items.some((item) => item.pattern.some((pattern) => pattern.text === "*"));
      const arms = node.items.map((item) => () => run(item.body));
      return variables.branches(isExhaustive ? arms : [...arms, () => undefined]);
    }
    case "While":
      test(node.clause);
      return conditions.repeating(() => variables.optional(() => run(node.body)));
    case "For":
    case "Select": {
      const lists = node.wordlist ? expandWords(node.wordlist, shell) : (variables.get(POSITIONAL) ?? []);
      const items = [...new Set(lists.flat())];
      const rest = items.splice(MAX_ITERATIONS).length > 0 ? [unknown(`$${node.name.value}`)] : [];
      for (const item of [...items, ...rest]) {
        variables.set(node.name.value, scalar(item));
        if (isKnown(item)) conditions.binding(new Set([node.name.value]), () => run(node.body));
        else conditions.repeating(() => run(node.body));
      }
      return;
    }
    case "ArithmeticFor":
      return conditions.repeating(() => run(node.body));
    default:
      return forEachChild(node, (child) => walk(child, shell, context));
  }
}

function isSetUp(node: SyntaxNode | undefined): boolean {
  return node?.type === "Command" && /^(cd|pushd|set|export|source|\.|)$/.test(node.name?.value ?? "");
}

function walkPipeline({ prefixes, commands }: Pipeline, shell: Walker, outer: CommandContext): void {
  const isNegated = prefixes.some((prefix) => prefix.type === "Negation");
  const upstream = [...(outer.upstream ?? [])];
  for (const node of commands) {
    shell.budget.spend(upstream.length);
    const context = { ...outer, expectedToFail: isNegated && !outer.tested, upstream: [...upstream] };
    const runStage = () => {
      if (node.type === "Command") return void upstream.push(shell.execute(node, context));
      walk(node, shell, context);
      upstream.push({ lines: [] });
    };
    if (commands.length > 1) shell.variables.isolated(runStage);
    else runStage();
  }
}
