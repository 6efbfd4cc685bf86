import { UNKNOWN, type Budget, type Location } from "../../../model/index.js";
import { asTemplateError, broken, TemplateError } from "../errors.js";
import { callFunction, unknownResult } from "../functions/index.js";
import { isAssumed, type Input, type InputLog, type PrintedPart, type Tracked } from "../inputs.js";
import { checkDepth } from "../limits.js";
import { TracedText, Writer } from "../traced-text.js";
import { Dict, isList, print, Struct, typeOf, Unknown, chargedFor, type Value } from "../value.js";
import { parseTemplate } from "./parser.js";
import type { Branch, Block, Command, Define, Node, Operand, Pipeline } from "./syntax.js";

/** What Go prints for nil. Helm deletes it from finished output, but `include` returns it. */
const NO_VALUE = "<no value>";

interface Variable {
  readonly name: string;
  held: Tracked;
}

interface Frame {
  readonly dot: Tracked;
  /** Innermost last. */
  readonly variables: Variable[];
  readonly out: Writer;
  /** The parts of `out` that depend on an input. */
  readonly parts: PrintedPart[];
  /** Whether we are here only by assumption. */
  readonly uncertain: boolean;
}

type Jump = "break" | "continue" | undefined;

/** Runs one template file, with the helpers that it includes. */
export class Evaluator {
  /** The action being run. */
  at: Location = { path: "", line: 1 };
  #depth = 0;
  /** Those that a `tpl` text defines, for as long as it runs. */
  #localDefines: ReadonlyMap<string, Define> = new Map();

  constructor(
    private readonly defines: ReadonlyMap<string, Define>,
    readonly inputs: InputLog,
    readonly budget: Budget,
  ) {}

  /** Runs a template file, or throws a `TemplateError` that says where it stopped. */
  render(body: readonly Node[], data: Value): TracedText {
    this.inputs.startTemplate(this.budget);
    try {
      const output = this.#run(body, data);
      return output.edited(output.text.replaceAll(NO_VALUE, ""));
    } catch (error) {
      // Limits on depth are per kind of nesting, and together they can still fill the stack.
      const stop =
        error instanceof RangeError ? new TemplateError("limit", "it nests too deeply") : asTemplateError(error);
      stop.at ??= this.at;
      throw stop;
    }
  }

  /** Undefined if nothing has that name, as when a library chart is not in the repository. */
  include(name: string, data: Value): TracedText | undefined {
    const define = this.#localDefines.get(name) ?? this.defines.get(name);
    return define && this.#run(define.body, data);
  }

  tpl(source: string | TracedText, data: Value): TracedText {
    const at = this.at;
    const traced = typeof source === "string" ? TracedText.computedAt(at, source) : source;
    if (!traced.text.includes("{{")) return traced;
    this.budget.spend(traced.text.length >> 2);
    const { body, defines } = parseTemplate(traced.text, at.path, (line) => traced.origin(line - 1) ?? at);
    const outer = this.#localDefines;
    this.budget.spend(outer.size);
    this.#localDefines = new Map([...outer, ...defines]);
    const output = this.#run(body, data);
    this.#localDefines = outer;
    return output.edited(output.text.replaceAll(NO_VALUE, ""));
  }

  #run(body: readonly Node[], data: Value): TracedText {
    const caller = this.at;
    const out = new Writer();
    const parts: PrintedPart[] = [];
    const dot = { value: data, inputs: this.inputs.currentInputs() };
    this.inputs.track(() => {
      this.#list(body, { dot, variables: [{ name: "$", held: dot }], out, parts, uncertain: false });
      return null;
    });
    this.at = caller;
    const output = out.finish();
    if (parts.length > 0) this.inputs.outputs.push({ text: output.text, parts });
    return output;
  }

  #list(body: readonly Node[], frame: Frame): Jump {
    checkDepth(++this.#depth);
    const inScope = frame.variables.length;
    let jump: Jump;
    for (const node of body) {
      this.budget.spend(1);
      if (node.kind === "text") this.#write(node.text, frame, false);
      else if (node.kind === "action") this.#action(node.pipeline, node.at, frame);
      else jump = node.kind === "block" ? this.#block(node, frame) : node.kind;
      if (jump) break;
    }
    frame.variables.length = inScope;
    this.#depth--;
    return jump;
  }

  #write(text: TracedText, frame: Frame, uncertain: boolean): void {
    this.budget.spendOnText(text.text.length + 8 * (text.spans.length + text.uncertainRanges.length));
    frame.out.write(text, uncertain || frame.uncertain);
  }

  #action(pipeline: Pipeline, at: Location, frame: Frame): void {
    this.at = at;
    const { value, inputs } = this.#pipeline(pipeline, frame);
    if (pipeline.variables.length > 0) return;
    const text =
      value instanceof TracedText
        ? value
        : TracedText.computedAt(at, value === null ? NO_VALUE : print(chargedFor(value, this.budget)));
    // The text of a template already says which of its lines are uncertain.
    const head = pipeline.commands[0]?.head;
    const isTemplate = value === text && head?.kind === "function" && (head.name === "include" || head.name === "tpl");
    const start = frame.out.length;
    this.#write(text, frame, this.inputs.changedByAssumption || (!isTemplate && isAssumed(inputs)));
    if (inputs.length > 0) frame.parts.push({ start, end: frame.out.length, inputs });
  }

  #block(block: Block, frame: Frame): Jump {
    const inScope = frame.variables.length;
    const tested = new Set<Input>();
    let chosen: { branch: Branch; subject: Tracked } | undefined;
    for (const branch of block.branches) {
      const subject = this.#test(branch, frame, tested);
      if (subject) chosen = { branch, subject };
      if (chosen) break;
    }
    const inputs = [...tested];
    const assumed = isAssumed(inputs);
    this.inputs.noteGuard(block, chosen?.branch, inputs);

    const start = frame.out.length;
    this.inputs.enclosing.push(inputs);
    const jump =
      chosen && this.#branch(chosen.branch, chosen.subject, { ...frame, uncertain: frame.uncertain || assumed });
    this.inputs.enclosing.pop();
    frame.variables.length = inScope;
    if (inputs.length > 0) frame.parts.push({ start, end: frame.out.length, block, inputs });

    // A branch that was left out could have added to the object being written.
    const extendsObject = (branch: Branch) => branch !== chosen?.branch && branch.prints && !branch.startsObject;
    if (assumed && block.branches.some(extendsObject)) frame.out.markLastLineUncertain();
    // What a variable holds now depends on the tests, even if the branch that assigns to it was not run.
    for (const variable of block.assigns.map((name) => this.#lookUp(name, frame))) {
      if (!variable) continue;
      this.budget.spend(variable.held.inputs.length + inputs.length);
      variable.held = { value: variable.held.value, inputs: [...new Set([...variable.held.inputs, ...inputs])] };
    }
    return jump;
  }

  /** The value that a branch tests, if the branch holds. Adds what that depends on to `tested`. */
  #test({ keyword, test, at }: Branch, frame: Frame, tested: Set<Input>): Tracked | undefined {
    if (!test) return frame.dot;
    this.at = at;
    let subject: Value = null;
    const { value: holds, inputs } = this.inputs.track(() => {
      subject = this.#pipeline(keyword === "range" ? { ...test, variables: [] } : test, frame).value;
      return this.inputs.isTrue(subject);
    });
    for (const input of inputs) tested.add(input);
    return holds ? { value: subject, inputs } : undefined;
  }

  #branch({ keyword, test, body }: Branch, subject: Tracked, frame: Frame): Jump {
    if (keyword !== "range" || !test) return this.#list(body, keyword === "with" ? { ...frame, dot: subject } : frame);
    const inScope = frame.variables.length;
    for (const [key, value] of this.#entries(subject.value)) {
      this.budget.spend(1);
      const dot = { value, inputs: subject.inputs };
      const bound = test.variables.length === 2 ? [{ ...dot, value: key }, dot] : [dot];
      for (const [index, name] of test.variables.entries()) this.#bind(name, bound[index] ?? dot, test.declares, frame);
      const jump = this.#list(body, { ...frame, dot });
      frame.variables.length = inScope;
      if (jump === "break") break;
    }
    return undefined;
  }

  *#entries(value: Value): Generator<readonly [Value, Value]> {
    if (value instanceof Unknown) {
      yield [new Unknown(`a key of ${value.name}`), new Unknown(`an item of ${value.name}`)];
    } else if (value instanceof Dict) {
      this.budget.spend(value.size);
      yield* value.sorted();
    } else if (isList(value)) {
      for (const [index, item] of value.entries()) yield [BigInt(index), item];
    } else if (typeof value === "bigint") {
      for (let index = 0n; index < value; index++) yield [index, index];
    } else {
      broken(`range can't iterate over a ${typeOf(value)}`);
    }
  }

  #pipeline({ commands, variables, declares }: Pipeline, frame: Frame): Tracked {
    const result = this.inputs.track(() => {
      let piped: Value[] = [];
      for (const command of commands) piped = [this.#command(command, piped, frame)];
      return piped[0] ?? null;
    });
    for (const name of variables) this.#bind(name, result, declares, frame);
    return result;
  }

  #bind(name: string, held: Tracked, declares: boolean, frame: Frame): void {
    if (declares) frame.variables.push({ name, held });
    else this.#variable(name, frame).held = held;
  }

  #lookUp(name: string, { variables }: Frame): Variable | undefined {
    this.budget.spend(variables.length >> 5);
    return variables.findLast((variable) => variable.name === name);
  }

  #variable(name: string, frame: Frame): Variable {
    return this.#lookUp(name, frame) ?? broken(`the variable ${name} is not defined`);
  }

  #command({ head, args }: Command, piped: readonly Value[], frame: Frame): Value {
    if (head.kind === "function" && (head.name === "and" || head.name === "or")) {
      return this.#shortCircuit(head.name === "or", args, piped, frame);
    }
    return this.#operand(head, frame, [...args.map((arg) => this.#operand(arg, frame)), ...piped]);
  }

  #shortCircuit(stopAt: boolean, args: readonly Operand[], piped: readonly Value[], frame: Frame): Value {
    let value: Value = null;
    for (const [index, arg] of args.entries()) {
      value = this.#operand(arg, frame);
      const isLast = index === args.length - 1 && piped.length === 0;
      if (isLast || this.inputs.isTrue(value) === stopAt) return value;
    }
    return piped[0] ?? value;
  }

  #operand(operand: Operand, frame: Frame, args: readonly Value[] = []): Value {
    this.budget.spend(1);
    switch (operand.kind) {
      case "constant":
        return operand.value;
      case "pipeline":
        return this.#pipeline(operand, frame).value;
      case "function":
        return callFunction(operand.name, args, this);
      case "fields":
        return this.#fields(this.#operand(operand.of, frame), operand.names, args);
      default: {
        const { value, inputs } = operand.kind === "dot" ? frame.dot : this.#variable(operand.name, frame).held;
        this.inputs.dependOn(inputs);
        return value;
      }
    }
  }

  #fields(start: Value, names: readonly string[], args: readonly Value[]): Value {
    // Go lets `(.a).b` and `$a.b` pass over nil, but not `.a.b`.
    if (start === null) return null;
    this.budget.spend(names.length >> 2);
    let value: Value = start;
    for (const [index, name] of names.entries()) {
      const own = index === names.length - 1 ? args : [];
      if (value instanceof Unknown || value === UNKNOWN) value = unknownResult(`.${name}`, [value, ...own]);
      else if (value instanceof Dict) value = this.#member(value, name, own);
      else broken(value === null ? `nil pointer evaluating .${name}` : `a ${typeOf(value)} has no field ${name}`);
    }
    return value;
  }

  #member(dict: Dict, name: string, args: readonly Value[]): Value {
    const method = dict instanceof Struct ? dict.methods.get(name) : undefined;
    if (method) return method(...args);
    // The only method of `.Values` that charts call.
    return name === "AsMap" && !dict.has(name) ? dict : this.inputs.read(dict, name);
  }
}
