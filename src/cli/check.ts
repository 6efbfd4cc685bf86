import { loadConfig, repair, review, rules } from "../engine/index.js";
import { hasErrors } from "../model/index.js";
import type { Config, Finding, Report, Tree } from "../model/index.js";
import { renderJson } from "../report/json.js";
import { renderSarif } from "../report/sarif.js";
import { renderText } from "../report/text.js";
import { renderWorkflowCommands } from "../report/workflow-commands.js";
import { saveAll, sourceFileAt } from "../source/index.js";
import { readLocalChange } from "./local-change.js";
import { version } from "./version.js";

export interface CheckOptions {
  readonly base?: string;
  readonly pr?: string;
  readonly config?: string;
  readonly format: "text" | "json" | "sarif" | "github";
  readonly fix?: boolean;
  readonly verbose?: boolean;
}

interface Outcome {
  readonly report: Report;
  readonly head: Tree;
  readonly prefix?: string;
  readonly fixed?: readonly Finding[];
}

/** Prints the report, and returns the exit status. */
export async function check(dir: string | undefined, options: CheckOptions): Promise<number> {
  if (options.pr !== undefined && dir !== undefined) throw new Error("give a folder or --pr, not both.");
  const config =
    options.config === undefined ? undefined : await loadConfig(sourceFileAt(options.config, options.config));
  const outcome =
    options.pr === undefined
      ? await checkFolder(dir ?? ".", options, config)
      : await (await import("./pull-request.js")).checkPullRequest(options.pr, config);
  process.stdout.write(render(outcome, options));
  return hasErrors(outcome.report) ? 1 : 0;
}

async function checkFolder(folder: string, options: CheckOptions, config?: Config): Promise<Outcome> {
  const { change, prefix } = await readLocalChange(folder, options.base, config);
  if (!options.fix) return { report: await review(change), head: change.head, prefix };

  const repaired = await repair(change);
  saveAll(folder, repaired.files);
  return { ...repaired, prefix };
}

function render(
  { report, head: tree, prefix = "", fixed }: Outcome,
  { format, verbose = false }: CheckOptions,
): string {
  const text = () => renderText(report, { tree, fixed, verbose, colour: wantsColour() });
  switch (format) {
    case "text":
      return text();
    case "json":
      return renderJson({ ...report, fixed });
    case "sarif":
      return renderSarif(report, { rules, version: version(), tree, prefix });
    case "github":
      // GitHub shows only ten annotations of a kind for each step, so the log gets the whole report too.
      return renderWorkflowCommands(report, prefix) + text();
  }
}

function wantsColour(): boolean {
  const { FORCE_COLOR } = process.env;
  if (FORCE_COLOR !== undefined) return !["0", "false"].includes(FORCE_COLOR);
  return process.stdout.isTTY && process.stdout.hasColors();
}
