import { LRUCache } from "lru-cache";
import PQueue from "p-queue";
import { ConfigError, configForChange, loadConfig, rulebookOf } from "../../engine/index.js";
import { isRateLimit, readChange, readConfigFile, TooLarge, wantedBytes } from "../../github/index.js";
import type { ChangedFile, ChangeRequest, RemoteChange, Repository, Store } from "../../github/index.js";
import { DEFAULT_CONFIG, type Config } from "../../model/index.js";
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
  /** Analyse again even if these commits have a cached verdict. */
  readonly bypassCache: boolean;
}

/** Gives a verdict even when the review can't run. It rejects only on a rate limit. */
export type VerdictSource = (request: VerdictRequest) => Promise<Verdict>;

export function createVerdictSource(store: Store, analyse: Analyser): VerdictSource {
  // Most events change no code. Commits fix every input, the config too, so an entry can't go stale.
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
    let changesConfig = false;
    try {
      const tip = await request.readTip();
      key = [branch, tip, request.base, request.head].join(" ");
      const cached = request.bypassCache ? undefined : verdicts.get(key);
      if (cached) return cached;

      configs.set(branch, await loadConfig(await readConfigFile(repository, store, tip)).catch(defaultsIfInvalid));

      const change = await readChange(repository, store, { ...request, tip });
      files = new Map(change.files.map((file) => [file.path, file]));
      changesConfig = change.configFiles.changed;
      const config = await configForChange(change.configFiles);
      const run = () => review(request, change, files, config);
      const verdict = { files, ...(await (wantedBytes(change) > HEAVY_BYTES ? heavyChanges.add(run) : run())) };
      verdicts.set(key, verdict);
      return verdict;
    } catch (error) {
      if (isRateLimit(error) || !(error instanceof Error)) throw error;
      const verdict = { files, config: configs.get(branch) ?? DEFAULT_CONFIG, cause: causeOf(error, changesConfig) };
      const isPermanent = error instanceof ConfigError || error instanceof TooLarge || error instanceof CouldNotRun;
      if (!isPermanent) return { ...verdict, transientError: error };
      if (key) verdicts.set(key, verdict);
      return verdict;
    }
  };
}

async function scopeOf(config: Config): Promise<CompletedVerdict["isInScope"]> {
  const { rules, isOn, isExcluded } = await rulebookOf(config, true);
  return ({ rule, path }) => rules.filter(isOn).some(({ id }) => id === rule) && !isExcluded(path);
}

/** An author must learn whether a broken config is theirs to fix. */
function causeOf(error: Error, changesConfig: boolean): string {
  if (!(error instanceof ConfigError)) return error.message;
  const whose = changesConfig
    ? "This change makes the config invalid:"
    : "The base branch's config is invalid. Only a pull request that mends it can pass:";
  return `${whose}\n${error.message}`;
}

function defaultsIfInvalid(error: unknown): Config {
  if (error instanceof ConfigError) return DEFAULT_CONFIG;
  throw error;
}

function sizeOf(verdict: Verdict): number {
  return JSON.stringify(verdict, (_key, value: unknown) => (value instanceof Map ? [...value] : value)).length;
}
