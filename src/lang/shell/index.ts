import { withinLimits, type Scan } from "../../model/index.js";
import type { ShellCommand } from "./command.js";
import { Interpreter, type RunOptions } from "./interpreter.js";
import type { Script } from "./snippet.js";

interface ShellRun {
  readonly commands: readonly ShellCommand[];
  /** The files that the script read with `source`. */
  readonly sourced: readonly string[];
}

/** The commands that a script may run. Nothing is executed. Past a limit, it gives those found until then. */
export function followScript(scan: Scan, script: Script, options: RunOptions): ShellRun {
  const shell = new Interpreter(scan, script, options);
  withinLimits(scan, script.path, () => shell.run());
  return { commands: shell.commands, sourced: [...shell.sourced] };
}
