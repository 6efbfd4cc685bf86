// Recognises the commands that one function builds: an `exec.Cmd`, a container, or a call that looks as if it runs one.
import { functionOf, type Call, type Expression, type GoFunction } from "../../../lang/go/index.js";
import {
  givenField,
  listsIn,
  ListValue,
  objectsInAll,
  ObjectValue,
  only,
  union,
  valuesGivenToField,
  type Atom,
  type ExternalCall,
  type Item,
  type Value,
} from "../../../lang/go/interpret/index.js";
import { unknownList, unknown as unknownText } from "../../../lang/shell/unknown.js";
import type { Location } from "../../../model/index.js";
import { isKubectl, isKubectlImage, type Argument } from "../kubectl.js";
import { callOnText, isBuffer, withBuffersRead } from "./text.js";
import { FunctionObserver } from "./function-observer.js";
import { isPruneWord, linesOf, pruneItemIn, textsOf } from "./words.js";

/** Types whose `Args` are run. A container's follow its `Command`. */
const COMMAND_TYPES = /^(os\/exec\.Cmd|k8s\.io\/api\/core\/v1\.(Ephemeral)?Container(Common)?)$/;
const COMMAND_FIELDS = ["Command", "Args"];
const STARTS_COMMAND = /^(Run|Start|Output|CombinedOutput)$/;
const NEW_CONTAINER = "k8s.io/client-go/applyconfigurations/core/v1.Container";
/** A guess from a function's name that it runs its arguments. */
const RUNNER_NAME = /^(must)?(run|exec|output)|kubectl/i;

/** A call or a literal in one function, on the way from the root to a command. */
export interface CallSite {
  readonly func: GoFunction | undefined;
  readonly at: Location;
  /** It is a call through an interface or a function field, which may also lead elsewhere. */
  readonly isIndirect: boolean;
}

export interface Command {
  /** Innermost first. */
  readonly callSites: readonly CallSite[];
  readonly lines: readonly (readonly Argument[])[];
  /** The scripts that it may be fed. */
  readonly input: readonly string[];
  readonly isContainer: boolean;
  /** The root returns it before it runs, so a caller may add to it. */
  readonly isReturned: boolean;
}

/** Where `--prune` is known to be. It grows as functions are followed. */
export interface FlagHolders {
  readonly functions: ReadonlySet<GoFunction>;
  readonly fields: ReadonlySet<string>;
}

/** A command that has been built, and not yet seen to run. */
interface PendingCommand {
  readonly callSites: readonly CallSite[];
  /** Every value that each of its fields has had. */
  readonly history: Map<string, Value[]>;
  readonly isContainer: boolean;
  hasRun: boolean;
}

export class CommandObserver extends FunctionObserver {
  /** Calls of the repository's functions that look as if they run kubectl. They count if no command is seen. */
  readonly guesses: Command[] = [];
  /** For each `--prune` in a list of the root, the longest such list. */
  readonly slices = new Map<string, readonly Item[]>();
  /** The names of the fields that were given the flag. */
  readonly flagFields = new Set<string>();
  /** Some field's value was taken from elsewhere in the repository, so a caller may know better. */
  hasAssumedFields = false;
  readonly #commands: Command[] = [];
  readonly #pending = new Map<ObjectValue, PendingCommand>();
  readonly #fieldsBeingRead = new Set<string>();

  constructor(
    root: GoFunction,
    private readonly holders: FlagHolders,
  ) {
    super(root);
  }

  /** All commands, once the root has given these results. */
  commands(results: readonly Value[]): Command[] {
    const unstarted = [...this.#pending].filter(([, { hasRun }]) => !hasRun);
    return [
      ...this.#commands,
      ...unstarted.map(([object, pending]) => ({
        ...this.#commandOf(pending, (name) => union(pending.history.get(name) ?? [])),
        isReturned: results.some((result) => this.holds(result, (atom) => atom === object)),
      })),
    ];
  }

  override shouldEnter(func: GoFunction, args: readonly Value[], receiver: Value | undefined): boolean {
    if (this.holders.functions.has(func) || super.shouldEnter(func, args, receiver)) return true;
    // `b.addSelector()` may add to a list in a field that gets the flag only later.
    const objects = objectsInAll([...args, receiver]);
    return this.isNearRoot && objects.some((object) => this.holds(only(object), isListOfWords));
  }

  /** A function may run the flag that it is given, or add to a command or a script. */
  override affectsResult(value: Value): boolean {
    const matters = (atom: Atom) =>
      isPruneWord(atom) || isBuffer(atom) || (atom instanceof ObjectValue && this.#pending.has(atom));
    return super.affectsResult(value) || this.holds(value, matters);
  }

  call(call: ExternalCall): readonly Value[] | undefined {
    const { id = "", name, receiver, syntax } = call;
    const text = callOnText(this.run, call);
    if (text) return text;
    if (id === NEW_CONTAINER) return [this.#addPending(new ObjectValue({ isSet: true }), call.at, true)];
    if (syntax && /^Command(Context)?$/.test(name)) return [this.#newCommand(syntax, name === "Command" ? 0 : 1)];

    const pending = receiver && this.#pending.get(receiver);
    if (receiver && pending?.isContainer && name.startsWith("With")) return [this.#configure(receiver, call)];
    if (receiver && pending && STARTS_COMMAND.test(name)) {
      pending.hasRun = true;
      const current = (field: string) => givenField(this.run, receiver, field) ?? [];
      this.#commands.push(this.#commandOf(pending, current));
    } else if (RUNNER_NAME.test(name)) {
      this.#commands.push(this.#guess(name, call.items, syntax, true));
    }
    return undefined;
  }

  override entered(func: GoFunction, args: readonly Value[] = []): void {
    super.entered(func);
    if (func === this.root || !RUNNER_NAME.test(func.name)) return;
    const items = args.map((value) => ({ value, at: value[0]?.at ?? this.run.at }));
    this.guesses.push(this.#guess(func.name, items, undefined, false));
  }

  built(object: ObjectValue): void {
    for (const [name, { initial }] of object.fields) this.#noteField(name, initial);
    const mayBeCommand = [...COMMAND_FIELDS, "Image"].some((name) => object.fields.has(name));
    if (!mayBeCommand || !COMMAND_TYPES.test(object.typeId ?? "")) return;
    this.#addPending(object, object.origin.builtAt ?? this.run.at, object.typeId !== "os/exec.Cmd");
  }

  assigned(owner: ObjectValue, name: string, value: Value): void {
    const history = this.#pending.get(owner)?.history;
    if (history) history.set(name, [...(history.get(name) ?? []), value]);
    else this.#noteField(name, value);
  }

  /** `c.flags`, where a constructor that the root does not call puts the flag there. */
  field(owner: ObjectValue, name: string): Value | undefined {
    if (!this.holders.fields.has(name) || this.#fieldsBeingRead.has(name) || owner.origin.builtAt) return undefined;
    if (owner.type?.kind !== "named") return undefined;
    this.#fieldsBeingRead.add(name);
    const given = union(valuesGivenToField(this.run, owner.type, name));
    this.#fieldsBeingRead.delete(name);
    if (!this.holds(given, isPruneWord)) return undefined;
    this.hasAssumedFields = true;
    owner.setField(name, { initial: given });
    return given;
  }

  override evaluated(expression: Expression, values: readonly Value[]): undefined {
    super.evaluated(expression, values);
    if (this.run.frame.func !== this.root) return undefined;
    for (const { atom } of values[0] ?? []) {
      const flag = atom instanceof ListValue ? pruneItemIn(atom.items) : undefined;
      if (!flag || !(atom instanceof ListValue)) continue;
      const key = `${flag.at.path}:${flag.at.line}`;
      if (atom.items.length >= (this.slices.get(key)?.length ?? 0)) this.slices.set(key, atom.items);
    }
    return undefined;
  }

  #noteField(name: string, value: Value): void {
    const isWords = value.some(({ atom }) => (atom instanceof ListValue ? pruneItemIn(atom.items) : isPruneWord(atom)));
    if (isWords && /^\w+$/.test(name) && !COMMAND_FIELDS.includes(name)) this.flagFields.add(name);
  }

  /** `exec.Command(program, args...)`, whose program is argument number `start`. */
  #newCommand(call: Call, start: number): Value {
    const written = call.args.slice(start).map((arg) => this.itemOf(arg));
    const [program] = written;
    // A variable named like kubectl is kubectl, wherever its value comes from.
    if (program?.syntax?.kind === "name" && written.length > 1 && isKubectl(unknownText(program.syntax.name))) {
      written[0] = { ...program, value: only("kubectl") };
    }
    const spread = call.spread ? written.pop() : undefined;
    const lists = (spread ? listsIn(spread) : [[]]).map((rest) => new ListValue([...written, ...rest]));
    const command = new ObjectValue({ isSet: true });
    command.setField("Args", { initial: union(lists.map(only)) });
    return this.#addPending(command, this.#locationOf(call), false);
  }

  /** `container.WithArgs(…)` appends to a list of an apply configuration, and gives the configuration back. */
  #configure(container: ObjectValue, { name, items }: ExternalCall): Value {
    const field = name.slice("With".length);
    const cell = container.fields.get(field);
    if (field === "Image" && items[0]) this.assigned(container, field, items[0].value);
    if (!cell || !COMMAND_FIELDS.includes(field)) return only(container);
    const lists = listsIn({ value: this.run.read(cell), at: this.run.at });
    const extended = union(lists.map((list) => only(new ListValue([...list, ...items]))));
    this.run.write(cell, extended);
    this.assigned(container, field, extended);
    return only(container);
  }

  #addPending(object: ObjectValue, at: Location, isContainer: boolean): Value {
    for (const name of COMMAND_FIELDS) {
      if (!object.fields.has(name)) object.setField(name, { initial: only(new ListValue([])) });
    }
    const history = new Map([...object.fields].map(([name, { initial }]) => [name, [initial]]));
    this.#pending.set(object, { callSites: this.#callSites(at), history, isContainer, hasRun: false });
    return only(object);
  }

  #commandOf({ callSites, isContainer }: PendingCommand, read: (field: string) => Value): Command {
    const at = callSites[0]?.at ?? this.run.at;
    const listsOf = (field: string) => listsIn({ value: read(field), at });
    const textsIn = (field: string) => textsOf(this, { value: withBuffersRead(this.run, read(field)), at });
    const entrypoint = textsIn("Image").some(isKubectlImage) ? "kubectl" : unknownText("the image's entrypoint");
    const programs = isContainer
      ? listsOf("Command").map((items) => (items.length > 0 ? items : [{ value: only(entrypoint), at }]))
      : [[]];
    const lines = programs.flatMap((program) =>
      listsOf("Args").flatMap((args) => linesOf(this, [...program, ...args])),
    );
    return { callSites, lines, input: textsIn("Stdin"), isContainer, isReturned: false };
  }

  /** What a function that is named like a runner does with these arguments. */
  #guess(name: string, given: readonly Item[], call: Call | undefined, isExternal: boolean): Command {
    const items = given.flatMap((item) =>
      item.value.some(({ atom }) => atom instanceof ListValue) ? (listsIn(item).at(-1) ?? []) : item,
    );
    const lines = (pruneItemIn(items) ? linesOf(this, items) : []).flatMap((words) => {
      const program = words.findIndex(({ text }) => isKubectl(text));
      if (program !== -1 && isExternal) return [words.slice(program)];
      const verb = words.findIndex(({ text }) => text === "apply");
      if (verb === -1 || (program === -1 && !/kubectl/i.test(name))) return [];
      return [[{ text: "kubectl" }, ...words.slice(verb), { text: unknownList(`what ${name} adds`) }]];
    });
    const callSites = this.#callSites(call ? this.#locationOf(call) : this.run.at);
    return { callSites, lines, input: [], isContainer: false, isReturned: false };
  }

  #locationOf({ line, endLine }: Call): Location {
    return { path: this.run.frame.file.path, line, endLine };
  }

  #callSites(innermost: Location): CallSite[] {
    return this.run.frames.flatMap(({ func, file, statement }, index, frames) => {
      const call = frames[index - 1]?.call;
      const at = index === 0 ? innermost : call && { path: file.path, line: call.line, endLine: call.endLine };
      const isIndirect = call?.callee.kind === "selector" && !functionOf(file, call.callee);
      return at ? { func, at: { ...at, statementLine: statement?.line }, isIndirect } : [];
    });
  }
}

function isListOfWords(atom: Atom): boolean {
  return atom instanceof ListValue && atom.items.some(({ value }) => typeof value[0]?.atom === "string");
}
