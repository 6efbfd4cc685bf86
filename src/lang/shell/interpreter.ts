import type { Command, Function as FunctionNode, ParsedScript, SyntaxNode } from "unbash";
import { folderOf, perFile, type Budget, type Location, type Scan } from "../../model/index.js";
import { applyBuiltin, assign, markNamedUnknown } from "./assignments.js";
import { mergeVersions, type ShellCommand, type PipelineStage } from "./command.js";
import { Conditions } from "./conditions.js";
import { walk, type CommandContext, type Walker } from "./control-flow.js";
import { expandText, expandWords } from "./expand.js";
import { outputOf, printsOnce } from "./output.js";
import { POSITIONAL } from "./parameters.js";
import { guessedPaths, rooted, treePaths } from "./paths.js";
import { locate, snippetAt, wholeFile, type Script, type Snippet } from "./snippet.js";
import { parseScript } from "./syntax.js";
import { isKnown, SCRIPT_ARGUMENTS, unknown, unknownList, UNSEEN_LINES } from "./unknown.js";
import { either, scalar, type Values, type Words } from "./values.js";
import { Variables } from "./variables.js";
import { shellInput } from "./wrappers.js";

export interface RunOptions {
  /** Only commands with this in an argument are returned. */
  readonly marker: string;
  readonly budget: Budget;
}

interface Definition {
  readonly body: SyntaxNode;
  readonly snippet: Snippet;
  calls: number;
  /** Some call has taken every branch of it. */
  isFullyCovered: boolean;
  running: boolean;
}

/** A logging helper is called thousands of times and changes nothing, so after this many calls it is passed over. */
const MAX_UNMARKED_CALLS = 50;
/** The caller does far more work on each returned command than it took to find it, so that is charged here. */
const STEPS_PER_MARKED_WORD = 400;
const DECLARATION = /^(local|declare|typeset|export|readonly)$/;

const parseFile = perFile((file) => parseScript(file.text));

/** Follows a script without running anything, and collects the commands that it would run. */
export class Interpreter implements Walker {
  readonly variables = new Variables();
  readonly conditions: Conditions = new Conditions(this);
  readonly budget: Budget;
  readonly commands: ShellCommand[] = [];
  /** The files that were read with `source`. */
  readonly sourced = new Set<string>();
  readonly #functions = new Map<string, Definition>();
  readonly #reading = new Set<string>();
  #snippet: Snippet;
  #callers: readonly Location[] = [];
  /** For each running function, the outer values that its local variables shadow. */
  readonly #shadowed: Map<string, Values | undefined>[] = [];
  #uncalled = false;
  #lastLine: Values = [];

  constructor(
    private readonly scan: Scan,
    private readonly entry: Script,
    private readonly options: RunOptions,
  ) {
    this.budget = options.budget;
    this.#snippet = entry;
  }

  run(): void {
    for (const [name, values] of this.entry.environment ?? []) this.variables.set(name, values);
    this.variables.set(POSITIONAL, [this.entry.arguments ?? [SCRIPT_ARGUMENTS]]);
    for (const name of ["0", "BASH_SOURCE"]) this.variables.set(name, scalar(rooted(this.entry.path)));
    this.#runSnippet(this.entry);

    this.#uncalled = true;
    // Callers usually stand below what they call, and should be the ones to supply its arguments.
    for (const definition of [...this.#functions.values()].reverse()) {
      if (definition.isFullyCovered) continue;
      this.variables.isolated(() => this.#call(definition, [[unknownList("the function's arguments")]], []));
    }
  }

  define({ name, body }: FunctionNode): void {
    this.#functions.set(name.value, { body, snippet: this.#snippet, calls: 0, isFullyCovered: false, running: false });
  }

  substitute(script: ParsedScript): Values | undefined {
    // Backticks with escapes are parsed from a decoded copy, whose offsets are not the snippet's.
    if (script.source !== undefined) return undefined;
    if (script.commands.length === 0) return scalar("");
    let output: Values | undefined;
    this.variables.isolated(() => {
      walk(script, this);
      if (!printsOnce(script)) return;
      const folder = this.variables.get("PWD") ?? this.#folders.slice(0, 1).map((path) => [rooted(path)]);
      const printed = this.#lastLine.map((words) => outputOf(words, folder[0]?.[0]));
      if (printed.every((text) => text !== undefined)) output = printed.map((text) => [text.trimEnd()]);
    });
    return output;
  }

  execute(node: Command, context: CommandContext): PipelineStage {
    const assignments = node.prefix.filter((item) => item.type === "Assignment");
    if (!node.name || DECLARATION.test(node.name.value)) {
      assignments.forEach((assignment) => assign(assignment, this));
      this.#declare(node);
      return { lines: [] };
    }
    const words = node.args.map((word) => (word.type === "Word" ? word : { value: unknown(word.text) }));
    const stage = { lines: expandWords([node.name, ...words], this), ...this.#inputOf(node) };
    if (context.expectedToFail) return stage;

    const frames = [this.#frameOf(node), ...this.#callers] as const;
    const before = this.commands.length;
    this.#dispatch(node, stage, frames, context);
    // Once the arguments have reached another command, that one stands for this.
    if (this.commands.length === before && this.#holdsMarker(stage.lines)) {
      const marked = new Set(stage.lines.flat().filter((word) => word.includes(this.options.marker)));
      this.budget.spend(STEPS_PER_MARKED_WORD * marked.size);
      const upstream = context.upstream ?? [];
      this.commands.push({ ...stage, frames, upstream, uncalled: this.#uncalled, folders: this.#folders });
    }
    // A function that is one command prints what that does.
    const body = this.#functions.get(node.name.value)?.body;
    if (body?.type !== "BraceGroup" || !printsOnce(body.body)) this.#lastLine = stage.lines;
    return stage;
  }

  /** Follows a command into the code that it runs, if that is in sight. */
  #dispatch(
    node: Command,
    stage: PipelineStage,
    frames: readonly [Location, ...Location[]],
    context: CommandContext,
  ): void {
    const { lines } = stage;
    const program = lines.every(([first]) => first === lines[0]?.[0]) ? (lines[0]?.[0] ?? "") : "";
    const args = either(lines.map((words) => words.slice(1)));
    const definition = this.#functions.get(program);
    if (definition && !definition.running) {
      if (definition.calls >= MAX_UNMARKED_CALLS && !this.#holdsMarker(args)) return;
      for (const item of node.prefix) if (item.type === "Assignment") assign(item, this);
      this.#call(definition, args, frames, context);
    } else if (program === "source" || program === ".") {
      this.#source(args);
    } else if (lines[0]?.[0] === UNSEEN_LINES) {
      this.variables.markAllUncertain(this.budget);
    } else if (program === "eval") {
      if (!args.flat().every(isKnown)) this.variables.markEmptyUnknown(this.budget);
      this.#runOneOf(args.map((words) => () => this.#runSnippet(snippetAt(words.join(" "), frames[0]))));
    } else if (this.#functions.size > 0 && lines.every((words) => words.length === 1 && !isKnown(words.join("")))) {
      // A bare `"$step"` may call any function.
      this.variables.markEmptyUnknown(this.budget);
    } else {
      applyBuiltin(lines, this.variables, this.#folders);
      const feeder = context.upstream?.at(-1);
      const input = stage.inputText ?? (feeder?.lines[0]?.join(" ") === "cat" ? feeder.inputText : undefined);
      this.#runOneOf(
        lines
          .filter((words) => shellInput(words) !== undefined)
          .map((words) => () => this.#runNestedShell(node, words, input)),
      );
    }
  }

  /** Runs each version of some generated code. */
  #runOneOf(versions: readonly (() => void)[]): void {
    const start = this.commands.length;
    const found: ShellCommand[][] = [];
    const collecting = (run: () => void) => () => {
      run();
      found.push(this.commands.splice(start));
    };
    this.variables.branches(versions.map(collecting));
    for (const command of mergeVersions(found)) this.commands.push(command);
  }

  #declare(node: Command): void {
    const isLocal = /^(local|declare|typeset)$/.test(node.name?.value ?? "");
    const flags = node.args.map((word) => (word.text.startsWith("-") ? word.text : "")).join("");
    const shadowed = isLocal && !flags.includes("g") ? this.#shadowed.at(-1) : undefined;
    for (const word of node.args) {
      const name = word.type === "Assignment" ? word.name : word.value;
      if (shadowed && !shadowed.has(name)) shadowed.set(name, this.variables.get(name));
      if (word.type === "Assignment") assign(word, this);
      else if (shadowed) this.variables.set(name, [[]]);
      if (isLocal && flags.includes("n")) {
        // A name reference lets this function change its caller's variable.
        markNamedUnknown(this.variables.get(name)?.flat() ?? [], this.variables);
        this.variables.set(name, undefined);
      }
    }
  }

  #call(definition: Definition, args: Values, callers: readonly Location[], { upstream }: CommandContext = {}): void {
    const snippet = this.#snippet;
    const outerCallers = this.#callers;
    const shadowed = new Map([[POSITIONAL, this.variables.get(POSITIONAL)]]);
    this.#shadowed.push(shadowed);
    this.variables.set(POSITIONAL, args);
    this.#snippet = definition.snippet;
    this.#callers = callers;
    definition.running = true;
    definition.calls++;
    const { decided } = this.conditions;
    this.conditions.binding(shadowed, () => walk(definition.body, this, { upstream }));
    definition.isFullyCovered ||= this.conditions.decided === decided;
    this.#snippet = snippet;
    this.#callers = outerCallers;
    definition.running = false;
    for (const [name, values] of shadowed) this.variables.set(name, values);
    this.#shadowed.pop();
  }

  #source(args: Values): void {
    const candidates = args.flatMap(([word = ""]) => [
      ...treePaths(word, this.#folders),
      ...guessedPaths(word, ["", folderOf(this.#snippet.path)]),
    ]);
    const path = candidates.find((candidate) => this.scan.tree.files.has(candidate));
    if (path !== undefined && this.#reading.has(path)) return;
    const file = path === undefined ? undefined : this.scan.read(path);
    if (!file) return this.variables.markEmptyUnknown(this.budget);
    const outer = this.variables.get("BASH_SOURCE");
    this.sourced.add(file.path);
    this.#reading.add(file.path);
    this.variables.set("BASH_SOURCE", scalar(rooted(file.path)));
    this.#runSnippet(wholeFile(file), parseFile(file));
    this.variables.set("BASH_SOURCE", outer);
    this.#reading.delete(file.path);
  }

  /** `sh -c '…'`, or a shell that is fed a heredoc. */
  #runNestedShell(node: Command, words: Words, input: Snippet | undefined): void {
    const source = shellInput(words);
    const written = node.args.find((word) => word.text.includes(this.options.marker)) ?? node;
    const script = typeof source === "number" ? snippetAt(words[source] ?? "", locate(this.#snippet, written)) : input;
    if (!script) return;
    this.variables.isolated(() => {
      for (const item of node.prefix) if (item.type === "Assignment") assign(item, this);
      this.variables.set(POSITIONAL, [typeof source === "number" ? words.slice(source + 2) : [unknownList("$*")]]);
      this.#runSnippet({ ...script, statementLine: this.#snippet.lineAt(node.pos) });
    });
  }

  #runSnippet(snippet: Snippet, parsed?: ParsedScript): void {
    if (!parsed) this.budget.spendOnText(snippet.text.length * 10);
    const script = parsed ?? parseScript(snippet.text);
    const [error] = script.errors ?? [];
    const outer = this.#snippet;
    this.#snippet = snippet;
    // Past a syntax error, quoted text may pass for a command.
    for (const statement of script.commands) if (!error || statement.end <= error.pos) walk(statement, this);
    this.#snippet = outer;
    if (error && snippet.text.includes(this.options.marker))
      this.scan.skip(snippet.path, `does not parse as shell at line ${snippet.lineAt(error.pos)}: ${error.message}`);
  }

  #inputOf({ redirects }: Command): Omit<PipelineStage, "lines"> {
    let input: Omit<PipelineStage, "lines"> = {};
    for (const redirect of redirects) {
      const word = redirect.type === "HereDoc" ? redirect.body : redirect.target;
      if (!word) continue;
      const [[text = ""] = []] = expandText(
        { value: word.type === "Word" ? word.value : word.text, parts: word.parts },
        this,
      );
      if (redirect.type !== "Redirect") input = { inputText: snippetAt(text, locate(this.#snippet, word)) };
      else if (redirect.operator === "<") input = { inputFile: text };
    }
    return input;
  }

  #frameOf(node: Command): Location {
    const last = node.args.at(-1) ?? node.name ?? node;
    return { ...locate(this.#snippet, { pos: node.pos, end: last.end }), statementLine: this.#snippet.statementLine };
  }

  #holdsMarker(line: Values): boolean {
    return line.some((words) => words.some((word) => word.includes(this.options.marker)));
  }

  get #folders(): readonly string[] {
    const current = this.variables.get("PWD");
    if (current) return current.flatMap(([path = ""]) => treePaths(path, []));
    return this.entry.folders ?? [...new Set(["", folderOf(this.entry.path)])];
  }
}
