import { writeFileSync } from "node:fs";
import { repair, review, rules, type Change } from "../engine/index.js";
import { count, rank, type Finding, type Report, type Severity, type Tree } from "../model/index.js";
import { renderJson } from "../report/json.js";
import { renderSarif } from "../report/sarif.js";
import { renderText } from "../report/text.js";
import { renderWorkflowCommands } from "../report/workflow-commands.js";
import { causeOf, saveAll } from "../source/index.js";
import { givenFiles, readLocalChange } from "./local-change.js";
import { print, tell, wantsColour } from "./output.js";
import { ruleSelector } from "./rule-names.js";
import { version } from "./version.js";

type Format = "text" | "json" | "sarif" | "github";

export interface CheckOptions {
  readonly base?: string;
  readonly pr?: string;
  readonly head?: string;
  readonly config?: string;
  readonly policy?: string;
  readonly untracked: boolean;
  readonly format: Format;
  readonly sarifFile?: string;
  readonly rule?: readonly string[];
  readonly failOn: Severity;
  readonly fix?: boolean;
  readonly diff?: boolean;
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
  validate(dir, options);
  const only = options.rule?.map(ruleSelector);
  const given = givenFiles(options);

  if (options.pr !== undefined) {
    const { checkPullRequest } = await import("./pull-request.js");
    return publish(await checkPullRequest(options.pr, { ...given, headSha: options.head, only }), options);
  }

  const folder = dir ?? ".";
  const local = await readLocalChange(folder, { ...given, ref: options.base, untracked: options.untracked });
  const change = { ...local.change, only, isOnlyChange: true };
  if (options.diff) return printPatch(change, options);
  if (!options.fix) return publish({ report: await review(change), head: change.head, prefix: local.prefix }, options);

  const repaired = await repair(change);
  saveAll(folder, repaired.files);
  return publish({ ...repaired, prefix: local.prefix }, options);
}

function validate(dir: string | undefined, { pr, head, fix, diff }: CheckOptions): void {
  if (pr !== undefined && dir !== undefined) throw new Error("give a folder or --pr, not both.");
  if (head !== undefined && pr === undefined)
    throw new Error("--head needs --pr. In a folder, the work tree is the head.");
  if (head !== undefined && !/^[0-9a-f]{40,64}$/.test(head))
    throw new Error(`--head takes a full commit id, not "${head}".`);
  if (diff && !fix) throw new Error("--diff needs --fix. Together they print a patch and change nothing.");
}

async function publish(outcome: Outcome, options: CheckOptions): Promise<number> {
  if (options.sarifFile !== undefined) saveReport(options.sarifFile, render(outcome, "sarif", options));
  await print(render(outcome, options.format, options));
  return exitStatus(outcome.report.findings, options);
}

/** Nothing is fixed yet, so the status is that of the files as they are. */
async function printPatch(change: Change, options: CheckOptions): Promise<number> {
  const { files, fixed, report } = await repair(change);
  const { renderPatch } = await import("../report/patch.js");
  await print(renderPatch(change.head, files, { forTerminal: process.stdout.isTTY }));
  tell(`the patch fixes ${count(fixed.length, "finding")} and leaves ${report.findings.length}. No file was changed.`);
  return exitStatus([...fixed, ...report.findings], options);
}

function exitStatus(findings: readonly Finding[], { failOn }: CheckOptions): number {
  return findings.some(({ severity }) => rank(severity) >= rank(failOn)) ? 1 : 0;
}

function saveReport(path: string, content: string): void {
  try {
    writeFileSync(path, content);
  } catch (error) {
    throw new Error(`can't write ${path}: ${causeOf(error)}.`, { cause: error });
  }
}

function render({ report, head: tree, prefix = "", fixed }: Outcome, format: Format, options: CheckOptions): string {
  const { verbose = false, failOn } = options;
  // Whatever fails the run is shown.
  const notes = verbose || failOn === "note";
  const text = () => renderText(report, { tree, fixed, verbose, notes, colour: wantsColour() });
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
