import { availableParallelism } from "node:os";
import { configFor, PolicyError, rules, type Baseline } from "../../engine/index.js";
import { rank, type AuditedRepository, type AuditHeader, type Severity, type SourceFile } from "../../model/index.js";
import { renderAudit, type AuditFormat } from "../../report/audit/index.js";
import { givenFiles } from "../local-change.js";
import { print, tell, wantsColour } from "../output.js";
import { ruleSelector } from "../rule-names.js";
import { folderTargets } from "./folders.js";
import { runAll } from "./run.js";
import type { Target, Task } from "./task.js";

export interface AuditOptions {
  readonly org?: string;
  readonly from?: string;
  readonly policy?: string;
  readonly since?: string;
  readonly format: AuditFormat;
  readonly rule?: readonly string[];
  readonly failOn: Severity;
  readonly jobs?: number;
  readonly timeout: number;
  readonly maxMemory: number;
}

interface Audit extends AuditHeader {
  readonly repositories: AsyncIterable<AuditedRepository> | Iterable<AuditedRepository>;
}

/** All the findings of a repository that the earlier audit lacks are new. */
const NOT_AUDITED: Baseline = { commit: null, findings: [], unknown: [], skipped: [] };

/** Prints the audit, and returns the exit status. */
export async function audit(folders: readonly string[], options: AuditOptions): Promise<number> {
  const sources = [folders.length > 0, options.org !== undefined, options.from !== undefined];
  if (sources.filter(Boolean).length !== 1) throw new Error("give folders, --org or --from: exactly one of them.");
  const { repositories, ...header }: Audit =
    options.from === undefined
      ? await start(folders, options)
      : (await import("./saved.js")).readSavedAudit(options.from);

  const failures: string[] = [];
  let hasFinding = false;
  async function* watched() {
    for await (const repository of repositories) {
      if ("error" in repository) failures.push(`${repository.name}: ${repository.error}`);
      else hasFinding ||= repository.report.findings.some(({ severity }) => rank(severity) >= rank(options.failOn));
      yield repository;
    }
  }
  const style = { format: options.format, colour: wantsColour(), rules };
  for await (const part of renderAudit(header, watched(), style)) await print(part);

  failures.forEach(tell);
  return failures.length > 0 ? 2 : Number(hasFinding);
}

async function start(folders: readonly string[], options: AuditOptions): Promise<Audit> {
  const only = options.rule?.map(ruleSelector);
  const earlier = options.since === undefined ? undefined : await readEarlier(options.since);
  const { policyFile } = givenFiles(options);
  const { targets, policy } =
    options.org === undefined
      ? { targets: folderTargets(folders), policy: policyFile }
      : await (await import("./remote.js")).readOwner(options.org, policyFile);
  await refuseBrokenPolicy(policy);

  const shared = { type: "audit", only, policy: policy && { path: policy.path, text: policy.text } } as const;
  const baselineOf = ({ name }: Target) => (earlier?.baselines.has(name) ? earlier.baselines.get(name) : NOT_AUDITED);
  const tasks = targets.map((target): Task => ({ ...shared, target, earlier: earlier && baselineOf(target) }));
  const limits = {
    processes: options.jobs ?? availableParallelism(),
    deadlineMs: options.timeout * 1000,
    memoryMb: options.maxMemory,
  };
  const names = new Set(targets.map(({ name }) => name));
  return {
    version: 1,
    date: new Date().toISOString().slice(0, 10),
    owner: options.org,
    since: earlier && { date: earlier.date, dropped: [...earlier.baselines.keys()].filter((name) => !names.has(name)) },
    repositories: runAll(tasks, limits),
  };
}

async function readEarlier(path: string) {
  const { baselinesOf, readSavedAudit } = await import("./saved.js");
  const saved = readSavedAudit(path);
  return { date: saved.date, baselines: baselinesOf(saved) };
}

/** It would fail every repository alike. A conflict with one's config or overrides is that repository's error. */
async function refuseBrokenPolicy(policy: SourceFile | undefined): Promise<void> {
  await configFor({ config: undefined, policy, repository: "" }).catch((error: unknown) => {
    if (error instanceof PolicyError) throw error;
  });
}
