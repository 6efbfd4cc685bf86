// The program that an audit's processes run. Each reads and checks one repository at a time, as `check` would.
import { answerParent } from "../../bot/isolation/answer-parent.js";
import { changesSince, ConfigError, requireHouseRules, review, rulebookOf, type Change } from "../../engine/index.js";
import { tuneForAnalysis } from "../../engine/v8-flags.js";
import { SourceFile, type AuditedRepository, type Revision } from "../../model/index.js";
import { revisionOf } from "../../source/index.js";
import { readLocalChange } from "../local-change.js";
import type { Audited, Task } from "./task.js";

type OnWarning = (text: string) => void;

async function auditRepository(task: Task, onWarning: OnWarning): Promise<AuditedRepository> {
  const { target, only, earlier } = task;
  const { name } = target;
  const found = await read(task, onWarning).catch((error: Error) => error);
  if (found instanceof Error) return { name, commit: null, error: found.message };

  const { change, revision } = found;
  try {
    const report = await review({ ...change, only });
    const rulebook = await rulebookOf(change.config, false, change.prefix, only);
    const rules = rulebook.rules.filter(rulebook.isOn).map(({ id }) => id);
    return { name, ...revision, rules, report, since: earlier && changesSince(earlier, report, rulebook) };
  } catch (error) {
    // Anything else is a crash, after which the pool replaces this process.
    if (!(error instanceof ConfigError)) throw error;
    return { name, ...revision, error: error.message };
  }
}

async function read({ target, policy, only = [] }: Task, onWarning: OnWarning) {
  const policyFile = policy && SourceFile.of(policy.path, policy.text);
  const found =
    "remote" in target
      ? await (await import("./remote.js")).readDefaultBranch(target.remote, policyFile)
      : await readWorkTree(target.folder, policyFile, onWarning);
  requireHouseRules(only, found.change.config);
  return found;
}

async function readWorkTree(
  folder: string,
  policyFile: SourceFile | undefined,
  onWarning: OnWarning,
): Promise<{ change: Change; revision: Revision }> {
  const { change, repository } = await readLocalChange(folder, { policyFile, onWarning });
  return { change, revision: repository ? revisionOf(repository) : { commit: null } };
}

tuneForAnalysis();
answerParent(async (task: Task): Promise<Audited> => {
  const warnings: string[] = [];
  const repository = await auditRepository(task, (text) => warnings.push(text));
  return { type: "audited", repository, warnings, residentBytes: process.memoryUsage.rss() };
});
