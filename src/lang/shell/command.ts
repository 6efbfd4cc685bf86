import type { Location } from "../../model/index.js";
import type { Snippet } from "./snippet.js";
import { either, type Values } from "./values.js";

/** A command of a pipeline, and what is redirected into it. */
export interface PipelineStage {
  /** Every command line that it may run, with variables resolved. None for a compound command. */
  readonly lines: Values;
  /** The text of a heredoc or here-string. */
  readonly inputText?: Snippet;
  readonly inputFile?: string;
}

export interface ShellCommand extends PipelineStage {
  /** The command itself, then the function calls that led to it. */
  readonly frames: readonly Location[];
  /** It stands in a function that nothing here calls, so its arguments are unknown. */
  readonly uncalled: boolean;
  /** The folders of the tree that it may run in. None if that is unknown. */
  readonly folders: readonly string[];
  /** The stages of the pipeline that feeds it. */
  readonly upstream: readonly PipelineStage[];
}

/** Given the commands of several versions of one script, each command once, with the lines of all its versions. */
export function mergeVersions(versions: readonly (readonly ShellCommand[])[]): ShellCommand[] {
  const merged = new Map<string, ShellCommand>();
  for (const commands of versions) {
    const counts = new Map<string, number>();
    for (const command of commands) {
      const location = command.frames.map(({ path, line }) => `${path}:${line}`).join();
      counts.set(location, (counts.get(location) ?? 0) + 1);
      const key = `${location}#${counts.get(location)}`;
      const earlier = merged.get(key);
      merged.set(key, earlier ? { ...earlier, lines: either(earlier.lines, command.lines) } : command);
    }
  }
  return [...merged.values()];
}
