// cobra's tree of commands, and which of them a container's arguments choose.
import {
  callValue,
  FunctionValue,
  givenField,
  objectsInAll,
  only,
  partsOf,
  soleAtom,
  stringIn,
  truthOf,
  unknown,
  valuesIn,
  type Alternative,
  type ExternalCall,
  type ObjectValue,
  type Run,
  type Value,
} from "../../lang/go/interpret/index.js";
import { remember, UNKNOWN } from "../../model/index.js";
import { mayCreateManager } from "./relevance.js";

export interface Command {
  /** Its name and then its aliases. Empty if they can't be resolved. */
  readonly names: readonly string[];
  readonly parent?: Command;
  readonly children: Command[];
}

const COMMAND_TYPE = "github.com/spf13/cobra.Command";
const MAX_DEPTH = 6;

export class Commands {
  /** The one that is being followed. Outside cobra it is the program itself. */
  current: Command = { names: [], children: [] };
  #isExecuting = false;
  readonly #added = new Map<ObjectValue, ObjectValue[]>();

  constructor(readonly run: Run) {}

  /** The results of a call, if it adds commands or executes one. */
  call({ name, receiver, args }: ExternalCall): readonly Value[] | undefined {
    const given = objectsInAll(args).filter(isCommand);
    if (receiver && isCommand(receiver) && name === "AddCommand") {
      remember(this.#added, receiver, () => []).push(...given);
      return [];
    }
    // `root.Execute()`, or a library that does it: `cli.Run(root)`, `fang.Execute(ctx, root)`.
    const root = receiver && isCommand(receiver) ? receiver : given[0];
    if (!root || !/^(Execute|Run)/.test(name) || this.#isExecuting) return undefined;
    this.#isExecuting = true;
    this.#execute(root);
    this.#isExecuting = false;
    return [unknown()];
  }

  /** Each command starts from the same state, and none sees what another did. */
  #execute(root: ObjectValue): void {
    const { run, current: program } = this;
    const origin = run.path;
    const visit = (chain: readonly ObjectValue[], object: ObjectValue, parent?: Command): void => {
      const command = { names: namesOf(run, object), parent, children: [] };
      parent?.children.push(command);
      this.current = command;
      run.path = origin;
      run.path = run.choose(truthOf(unknown()));
      this.#runCommand([...chain, object], object);
      if (chain.length === MAX_DEPTH) return;
      for (const child of this.#added.get(object) ?? []) visit([...chain, object], child, command);
    };
    visit([], root);
    this.current = program;
    run.path = origin;
  }

  #runCommand(chain: readonly ObjectValue[], object: ObjectValue): void {
    const { run } = this;
    const hook = (owner: ObjectValue, name: string) =>
      givenField(run, owner, `${name}E`) ?? givenField(run, owner, name);
    const action = hook(object, "Run");
    const inherited = chain.map((owner) => hook(owner, "PersistentPreRun")).findLast(Boolean);
    for (const step of action?.some(mayRunManager) ? [inherited, hook(object, "PreRun"), action] : []) {
      if (step && run.path.scenarios) callValue(run, step, [only(object), unknown()], false);
    }
  }
}

/** A closure is judged by the function around it, if it has one. */
function mayRunManager({ atom }: Alternative): boolean {
  if (!(atom instanceof FunctionValue)) return false;
  const func = "func" in atom.target ? atom.target.func : atom.target.outer.func;
  return !func || mayCreateManager(func);
}

function isCommand({ typeId }: ObjectValue): boolean {
  return typeId === COMMAND_TYPE;
}

/** `Use` starts with the name: "serve [flags]". */
function namesOf(run: Run, command: ObjectValue): string[] {
  const use = soleAtom(givenField(run, command, "Use"));
  const [start] = use === undefined ? [] : partsOf(use);
  const aliases = valuesIn(givenField(run, command, "Aliases") ?? []).flatMap((alias) => stringIn(alias) ?? []);
  return typeof start === "string" ? [...start.split(" ").slice(0, 1), ...aliases] : [];
}

/** The names of the subcommands that lead to a command. */
export function pathOf({ names: [name = ""], parent }: Command): string[] {
  return parent ? [...pathOf(parent), name] : [];
}

/** A word that names no subcommand is taken for the value of a flag. */
export function isChosenBy(command: Command, args: readonly string[]): boolean {
  let chosen = command;
  while (chosen.parent) chosen = chosen.parent;
  // A first word that is filled in later may name any.
  if (args[0] === UNKNOWN && chosen.children.length > 0) return false;
  for (const arg of args) chosen = chosen.children.find(({ names }) => names.includes(arg)) ?? chosen;
  return chosen === command;
}
