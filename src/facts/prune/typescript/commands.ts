// The calls that run a command, and the command lines that each runs.
import { followScript } from "../../../lang/shell/index.js";
import { SCRIPT_LIMITS } from "../../../lang/shell/limits.js";
import { snippetAt } from "../../../lang/shell/snippet.js";
import { shellInput } from "../../../lang/shell/wrappers.js";
import {
  type Call,
  calleeName,
  fieldOf,
  GLOBAL_MODULE,
  isInert,
  type Item,
  lastName,
  literal,
  locateWhole,
  mergedItems,
  originOf,
  outcomesOf,
  type Path,
  stringOf,
  TRUE,
  ts,
  unwrap,
  type Value,
} from "../../../lang/typescript/index.js";
import { Budget, type Scan } from "../../../model/index.js";
import { isKubectl, PRUNE_FLAG } from "../kubectl.js";
import { commandLines, type Line, linesOf, scriptOf, textsOf } from "./words.js";

/** The lines that one command may turn out as. */
export type Command = readonly Line[];

const RUNNERS = /^(child_process|cross-spawn|execa|zx|bun|shelljs|@actions\/exec)(\/|$)/;
const PULUMI_COMMAND = /^@pulumi\/command(\/|$)/;
const TAKES_SHELL_TEXT = /^(exec(Sync|Async|Command)?|execaCommand(Sync)?)$/;
const MAX_NESTING = 8;

/** The commands that a call runs when it leaves the repository. */
export function commandsOf(scan: Scan, call: Call): Command[] {
  const [first, second] = call.args;
  if (!first || isInert(call)) return [];
  const isRunner = originOf(call.callee, RUNNERS) !== undefined;
  const inShell = (texts: readonly string[]) => shellCommands(scan, texts, call.node);

  if (ts.isTaggedTemplateExpression(call.node)) {
    const runs =
      first.type === "list" &&
      (isRunner || originOf(call.callee, GLOBAL_MODULE)?.steps[0]?.name === "$" || calleeName(call) === "$");
    return runs ? inShell(textsOf(scriptOf(first, call.args.slice(1)))) : [];
  }
  if (originOf(call.callee, PULUMI_COMMAND)) {
    return ["create", "update", "delete"].flatMap((step) => inShell(textsOf(fieldOf(second, step) ?? literal(""))));
  }
  const args = fieldOf(second, "args") ?? second;
  if (args && isListLike(args) && !isListLike(first)) {
    const lines = commandLines(first, args, call.path);
    return isRunner || textsOf(first).some(isKubectl) ? throughShell(lines, inShell) : [];
  }
  if (!isListLike(first) && first.type !== "struct" && (isRunner || TAKES_SHELL_TEXT.test(calleeName(call)))) {
    return inShell(textsOf(first));
  }
  return call.args
    .flatMap((arg) => argumentVectorsIn(arg, call.path, 0))
    .flatMap((lines) => throughShell(lines, inShell));
}

/** The arguments of `kubectl(…)`, `x.kubectl(…)`, `kubectl.run(…)` or `kubectl(context).run({ args })`. */
export function kubectlFunctionCommands(scan: Scan, call: Call): Command[] {
  if (!isKubectlFunction(call)) return [];
  const program: Item = { value: literal("kubectl"), when: TRUE };
  const list = call.args.map((arg) => fieldOf(arg, "args") ?? arg).find(isListLike);
  const [first] = call.args;
  if (ts.isTaggedTemplateExpression(call.node) && first?.type === "list") {
    return shellCommands(
      scan,
      textsOf(scriptOf(first, call.args.slice(1))).map((text) => `kubectl ${text}`),
      call.node,
    );
  }
  const words = call.items.filter(({ value }) => value.type !== "struct" && value.type !== "closure");
  const texts = first && !list ? textsOf(first) : [];
  if (texts.some((text) => /\s--prune\b/.test(text)))
    return shellCommands(
      scan,
      texts.map((text) => `kubectl ${text}`),
      call.node,
    );
  const isVerbFirst = /^(apply|diff)$/.test(stringOf(first) ?? "");
  return [
    list && !isVerbFirst ? commandLines(program.value, list, call.path) : linesOf([program, ...words], call.path),
  ];
}

function isKubectlFunction(call: Call): boolean {
  const isNamed = (name: string | undefined) => name?.toLowerCase() === "kubectl";
  const spelled = ts.isCallExpression(call.node)
    ? call.node.expression
    : ts.isTaggedTemplateExpression(call.node) && call.node.tag;
  if (!spelled) return false;
  if (isNamed(calleeName(call)) || isNamed(lastName(spelled))) return true;
  const owner = ts.isPropertyAccessExpression(spelled) ? unwrap(spelled.expression) : undefined;
  return owner !== undefined && isNamed(lastName(ts.isCallExpression(owner) ? owner.expression : owner));
}

function isListLike(value: Value): boolean {
  return outcomesOf(value).some((outcome) => outcome.type === "list");
}

/** The arrays that start with kubectl or a shell, also inside an object: a container's `command` with its `args`. */
function argumentVectorsIn(value: Value, path: Path, depth: number): Command[] {
  if (depth > MAX_NESTING) return [];
  if (value.type === "struct" && !value.class) {
    const command = fieldOf(value, "command");
    const args = fieldOf(value, "args");
    if (command && isListLike(command))
      return [linesOf([...mergedItems(command), ...(args ? mergedItems(args) : [])], path)];
    return [...value.slots.values()].flatMap((slot) => argumentVectorsIn(slot.value, path, depth + 1));
  }
  if (!isListLike(value)) return [];
  const items = mergedItems(value);
  const startsCommand =
    items[0] && !items[0].many && textsOf(items[0].value).some((word) => isKubectl(word) || /^(ba)?sh$/.test(word));
  return startsCommand
    ? [linesOf(items, path)]
    : items.flatMap((item) => argumentVectorsIn(item.value, path, depth + 1));
}

/** `sh -c SCRIPT` runs the script's commands. */
function throughShell(lines: Command, inShell: (texts: readonly string[]) => Command[]): Command[] {
  const scripts = lines.flatMap((line) => {
    const index = shellInput(line.map((word) => word.text));
    return typeof index === "number" ? (line[index]?.text ?? []) : [];
  });
  return scripts.length > 0 ? inShell(scripts) : [lines];
}

/** The pruning commands of a script. Its spellings differ by conditions, so their nth commands are one. */
function shellCommands(scan: Scan, spellings: readonly string[], node: ts.Node): Command[] {
  const commands: Line[][] = [];
  const budget = new Budget(SCRIPT_LIMITS);
  for (const text of spellings.filter((each) => each.includes(PRUNE_FLAG))) {
    const found = followScript(scan, snippetAt(text, locateWhole(node)), { budget, marker: PRUNE_FLAG }).commands;
    found.forEach(({ lines }, index) =>
      (commands[index] ??= []).push(...lines.map((words) => words.map((word) => ({ text: word })))),
    );
  }
  return commands;
}
