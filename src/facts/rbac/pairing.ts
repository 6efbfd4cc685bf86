// Which managers a workload starts. An image does not say what is in it, so names must tell.
import type { GoProgram } from "../../lang/go/index.js";
import {
  fileNameOf,
  folderOf,
  itemsAt,
  podTemplateOf,
  resolvePath,
  textAt,
  UNKNOWN,
  type Install,
  type KubeObject,
  type Manager,
  type Program,
  type YamlNode,
} from "../../model/index.js";
import { isShipped } from "../installs/scope.js";

export interface Started {
  readonly program: Program;
  readonly manager: Manager;
  readonly args: readonly string[];
}

export interface Paired {
  readonly started: readonly Started[];
  /** Why it may start a manager that can't be judged. */
  readonly doubt?: string;
}

interface Container {
  readonly name: string;
  /** The last part of the path of its command. Empty if the image chooses that. */
  readonly executable: string;
  /** The last part of the name of its image. */
  readonly image: string;
  readonly args: readonly string[];
  readonly hasKubeconfig: boolean;
}

/** What kubebuilder calls every binary and its container. */
const SCAFFOLD_NAME = "manager";
const AMBIGUOUS = "which program it runs can't be told";
const SHELL = /^(ba|a|da)?sh$/;

export class Pairing {
  readonly #binaryNames: ReadonlySet<string>;

  constructor(
    readonly go: GoProgram,
    readonly programs: readonly Program[],
  ) {
    const mains = go.allFilesMentioning(["func main("]).filter(({ path }) => isShipped(path));
    this.#binaryNames = new Set(mains.map(({ path }) => this.#binaryNameOf(folderOf(path))).filter(Boolean));
  }

  startedBy(workload: KubeObject, install: Install): Paired {
    const containers = itemsAt(podTemplateOf(workload), "spec", "containers").map(containerOf);
    const folders = [workload, install].map(({ at }) => folderOf(at.path));
    const all = containers.map((container) => this.#startedIn(container, folders));
    const started = all.flatMap((each) => each.started);
    return started.length > 0 ? { started } : { started, doubt: all.find(({ doubt }) => doubt)?.doubt };
  }

  #startedIn(container: Container, folders: readonly string[]): Paired {
    const { name, executable, image, args } = container;
    // A command that is the name of a binary outranks the container's name.
    const names = this.#binaryNames.has(executable) ? [executable] : [name, executable || name];
    const named = this.programs.filter((each) => names.includes(this.#binaryNameOf(each.folder)));
    const isScaffold = names.includes(SCAFFOLD_NAME);
    const candidates = named.length > 0 || names.length === 1 ? named : this.#likelyFor(names, args);
    const scaffold = isScaffold ? this.#scaffoldFor(folders, named) : undefined;
    if (scaffold && this.#namesSiblingOf(scaffold, image)) return { started: [], doubt: AMBIGUOUS };
    const program =
      scaffold ??
      soleOf(candidates) ??
      nearest(candidates, folders) ??
      (isScaffold ? soleOf(this.programs.filter((each) => this.#binaryNameOf(each.folder) === image)) : undefined);
    if (program) return startedWith(program, container);
    const isAmbiguous = isScaffold || candidates.length > 0;
    return { started: [], doubt: isAmbiguous ? AMBIGUOUS : undefined };
  }

  /** Those whose subcommand the arguments name, or else all if the container is called after the project. */
  #likelyFor(names: readonly string[], args: readonly string[]): Program[] {
    const bySubcommand = this.programs.filter(({ managers }) =>
      managers.items.some((manager) => manager.command.length > 0 && manager.isChosenBy(args)),
    );
    const project = this.#binaryNameOf("");
    const isProject = project !== "" && names.includes(project);
    return bySubcommand.length === 0 && isProject ? this.programs.filter(mayHaveManager) : bySubcommand;
  }

  /** @param named Those whose folder is called `manager`. They win where two are as near. */
  #scaffoldFor(folders: readonly string[], named: readonly Program[]): Program | undefined {
    const scaffolded = this.programs.filter(({ at }) => fileNameOf(at.path) === "main.go");
    const ownName = nearest(named, folders);
    const other = nearest(scaffolded, folders);
    if (ownName && (!other || projectOf(ownName).length >= projectOf(other).length)) return ownName;
    return other ?? soleOf(named) ?? soleOf(this.programs.filter(mayHaveManager));
  }

  /** A project may build each of its programs as `/manager`: `cmd/cache` goes into the image `cache-controller`. */
  #namesSiblingOf(scaffold: Program, image: string): boolean {
    const siblings = this.programs.filter(
      (each) =>
        each !== scaffold && mayHaveManager(each) && folderOf(each.folder) === resolvePath(projectOf(scaffold), "cmd"),
    );
    return siblings.some(({ folder }) => `-${image}-`.includes(`-${fileNameOf(folder)}-`));
  }

  /** As `go build` names it. */
  #binaryNameOf(folder: string): string {
    return fileNameOf(folder || this.go.package(folder).importPath.replace(/\/v\d+$/, ""));
  }
}

function containerOf(node: YamlNode): Container {
  const wordsAt = (key: string) => itemsAt(node, key).map((word) => textAt(word) ?? "");
  const [command = "", ...rest] = wordsAt("command");
  const executable = fileNameOf(command);
  const args = SHELL.test(executable) ? [UNKNOWN] : [...rest, ...wordsAt("args")];
  const image = fileNameOf(textAt(node, "image") ?? "").replace(/[:@].*/, "");
  const hasKubeconfig =
    args.some((arg) => /^--?kubeconfig(=.|$)/.test(arg)) ||
    itemsAt(node, "env").some((variable) => textAt(variable, "name") === "KUBECONFIG");
  return { name: textAt(node, "name") ?? "", executable, image, args, hasKubeconfig };
}

function startedWith(program: Program, { args, hasKubeconfig }: Container): Paired {
  const { at, managers } = program;
  const doubting = (clause: string) => ({ started: [], doubt: `it runs ${at.path}, and ${clause}` });
  if (managers.items.length === 0) return doubting(managers.unresolved.at(-1)?.reason ?? "no manager was found");
  const chosen = managers.items.filter((manager) => manager.isChosenBy(args));
  if (chosen.length === 0) return args.includes(UNKNOWN) ? doubting("its arguments are unknown") : { started: [] };
  if (hasKubeconfig) return doubting("gives it a kubeconfig, which may be of another account");

  // Beside another manager, one whose config is not known may well be for another cluster.
  const own = chosen.filter(({ cluster }) => cluster === "own" || (cluster === "unknown" && chosen.length === 1));
  if (own.length === 0) return doubting("no manager is seen to use the pod's own account");
  return { started: own.map((manager) => ({ program, manager, args })) };
}

/** A tool that only imports a package with a manager has none. A start-up that was cut short may. */
function mayHaveManager({ managers, isCutShort = false }: Program): boolean {
  return managers.items.length > 0 || isCutShort;
}

/** The folder above `main.go`, `cmd/main.go` or `cmd/manager/main.go`, which holds a scaffold's `config`. */
function projectOf({ folder }: Program): string {
  return folder.replace(/(^|\/)cmd(\/manager)?$/, "");
}

/** The one whose project is the innermost around one of these folders. */
function nearest(programs: readonly Program[], folders: readonly string[]): Program | undefined {
  const holds = (project: string) => project === "" || folders.some((folder) => `${folder}/`.startsWith(`${project}/`));
  const around = programs.filter((each) => holds(projectOf(each)));
  const depth = Math.max(...around.map((each) => projectOf(each).length));
  return soleOf(around.filter((each) => projectOf(each).length === depth));
}

function soleOf(programs: readonly Program[]): Program | undefined {
  return programs.length === 1 ? programs[0] : undefined;
}
