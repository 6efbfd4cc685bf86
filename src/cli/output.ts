import { fstatSync, writeFileSync } from "node:fs";
import { printable, withoutWorkflowCommands } from "../report/printable.js";
import { causeOf } from "../source/source-error.js";

/** Writes to standard output, and rejects unless all of it was written. */
export async function print(content: string | Buffer): Promise<void> {
  try {
    // Node's stream for a file ignores a write that was cut short, as on a disk that fills up.
    if (fstatSync(process.stdout.fd).isFile()) return writeFileSync(process.stdout.fd, content);
    await new Promise<void>((resolve, reject) =>
      process.stdout.write(content, (error) => (error ? reject(error) : resolve())),
    );
  } catch (error) {
    // A reader that has had enough, such as `head`, is no failure.
    if ((error as NodeJS.ErrnoException).code === "EPIPE") return;
    throw new Error(`can't write to standard output: ${causeOf(error)}.`, { cause: error });
  }
}

/** Writes to standard error. The text may quote a repository. */
export function tell(text: string): void {
  process.stderr.write(withoutWorkflowCommands(`ctrlvet: ${text.split("\n").map(printable).join("\n")}\n`));
}

export function warn(text: string): void {
  tell(`warning: ${text}`);
}

export function wantsColour(): boolean {
  const { FORCE_COLOR } = process.env;
  if (FORCE_COLOR !== undefined) return !["0", "false"].includes(FORCE_COLOR);
  return process.stdout.isTTY && process.stdout.hasColors();
}
