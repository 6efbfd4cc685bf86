import { LRUCache } from "lru-cache";
import PQueue from "p-queue";
import { ConfigError, configForChange, configOfValidFiles, PolicyError, rulebookOf } from "../../engine/index.js";
import { isRateLimit, readChange, readConfigFile, TooLarge, wantedBytes } from "../../github/index.js";
import type { ChangedFile, ChangeRequest, RemoteChange, Repository, Store } from "../../github/index.js";
import { DEFAULT_CONFIG, type Config, type SourceFile } from "../../model/index.js";
import { CouldNotRun, type Analyser } from "../isolation/analyser.js";
import { groupByCause } from "./causes.js";
import { remedyOf } from "./remedy.js";
import { MAX_COMMENTS, MAX_FINDINGS_PER_COMMENT, type CompletedVerdict, type Verdict } from "./verdict.js";

const CACHED_CHARACTERS = 16 * 1024 * 1024;
const CACHED_CONFIGS = 1000;
/** Changes that hold more than this take turns, so that many at once can't exhaust the server's memory. */
const HEAVY_BYTES = 64 * 1024 * 1024;

export interface VerdictRequest extends Omit<ChangeRequest, "tip"> {
  readonly installationId: number;
  readonly repository: Repository;
  readonly baseBranch: string;
  readonly readTip: () => Promise<string>;
  readonly readPolicy: () => Promise<SourceFile | undefined>;
  /** Analyse again even if these commits have a cached verdict. */
  readonly bypassCache: boolean;
}

/** Gives a verdict even when the review can't run. It rejects only on a rate limit. */
export type VerdictSource = (request: VerdictRequest) => Promise<Verdict>;

export function createVerdictSource(store: Store, analyse: Analyser): VerdictSource {
  // Most events change no code. Commits and the policy's version fix every input, so an entry can't go stale.
  const verdicts = new LRUCache<string, Verdict>({ maxSize: CACHED_CHARACTERS, sizeCalculation: sizeOf });
  // Each branch's config, as last read. A verdict that could not run still needs the mode and the labels' names.
  const configs = new LRUCache<string, Config>({ max: CACHED_CONFIGS });
  const heavyChanges = new PQueue({ concurrency: 1 });

  async function review(
    { installationId, repository }: VerdictRequest,
    change: RemoteChange,
    files: Verdict["files"],
    config: Config,
  ) {
    const { base, head, renames } = change;
    const blobs = await store.blobs(repository, base, head);
    const report = await analyse({ installationId, base, head, blobs, renames, config });
    const remedies = groupByCause(report.findings)
      .slice(0, MAX_COMMENTS)
      .flatMap((group) => group.slice(0, MAX_FINDINGS_PER_COMMENT))
      .map(
        (finding) => [finding.fingerprint, remedyOf(finding, { snapshot: head, blobs, changedFiles: files })] as const,
      );
    return { config, report, remedies: new Map(remedies), isInScope: await scopeOf(config) };
  }

  return async (request) => {
    const { repository, baseBranch } = request;
    const branch = `${repository.name.owner}/${repository.name.repo} ${baseBranch}`;
    let key: string | undefined;
    let files = new Map<string, ChangedFile>();
    let edits = { config: false, policy: false };
    try {
      const tip = await request.readTip();
      const noteConfig = async (policy?: SourceFile) => {
        const config = await readConfigFile(repository, store, tip);
        configs.set(branch, await configOfValidFiles({ config, policy, repository: repository.name.repo }));
      };
      const policy = await request.readPolicy().catch(async (error: unknown) => {
        if (!isRateLimit(error) && !configs.has(branch)) await noteConfig();
        throw error;
      });
      key = [branch, tip, request.base, request.head, policy?.version].join(" ");
      const cached = request.bypassCache ? undefined : verdicts.get(key);
      if (cached) return cached;

      await noteConfig(policy);

      const change = await readChange(repository, store, { ...request, tip });
      files = new Map(change.files.map((file) => [file.path, file]));
      const { configFiles, policyEdit } = change;
      edits = { config: configFiles.changed, policy: policyEdit.changed };
      const config = await configForChange(configFiles, { ...policyEdit, base: policy }, repository.name.repo);
      const run = () => review(request, change, files, config);
      const verdict = { files, ...(await (wantedBytes(change) > HEAVY_BYTES ? heavyChanges.add(run) : run())) };
      verdicts.set(key, verdict);
      return verdict;
    } catch (error) {
      if (isRateLimit(error) || !(error instanceof Error)) throw error;
      const verdict = { files, config: configs.get(branch) ?? DEFAULT_CONFIG, cause: causeOf(error, edits) };
      const isPermanent = error instanceof ConfigError || error instanceof TooLarge || error instanceof CouldNotRun;
      if (!isPermanent) return { ...verdict, transientError: error };
      if (key) verdicts.set(key, verdict);
      return verdict;
    }
  };
}

async function scopeOf(config: Config): Promise<CompletedVerdict["isInScope"]> {
  const { rules, isOnAt, isExcluded } = await rulebookOf(config, true);
  return ({ rule, path }) => rules.some((each) => each.id === rule && isOnAt(each, path)) && !isExcluded(path);
}

/** An author must learn whether a broken config or policy is theirs to fix. */
function causeOf(error: Error, edits: { config: boolean; policy: boolean }): string {
  if (!(error instanceof ConfigError)) return error.message;
  const broken = error instanceof PolicyError ? "policy" : "config";
  const whose = broken === "policy" ? "The owner's policy" : "The base branch's config";
  const opening = edits[broken]
    ? `This change makes the ${broken} invalid:`
    : `${whose} is invalid. Only a pull request that mends it can pass:`;
  return `${opening}\n${error.message}`;
}

function sizeOf(verdict: Verdict): number {
  return JSON.stringify(verdict, (_key, value: unknown) => (value instanceof Map ? [...value] : value)).length;
}
