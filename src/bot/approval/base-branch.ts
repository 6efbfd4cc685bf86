import { ConfigError, configFor, configOfValidFiles, type ConfigInputs } from "../../engine/index.js";
import { readChange, TooLarge } from "../../github/index.js";
import type { Pull, RemoteChange } from "../../github/index.js";
import { SourceFile, type Config } from "../../model/index.js";
import { tipOf, type JobContext } from "../context/job-context.js";
import { type Ownership, ownershipOf, ownersPathsFor } from "./decision/index.js";

/** The server parses these itself, outside the processes that contain an analysis. */
const MAX_OWNERS_BYTES = 2 * 1024 * 1024;
const MAX_OWNERS_FILES = 1000;
/** As in Prow: `vendor/OWNERS` says who may change dependencies, but a dependency's own names another project's people. */
const DEPENDENCY_OWNERS = /(^|\/)(vendor\/[^/]+|node_modules)\/.+\/OWNERS$/;

/** The approval settings and OWNERS files of the base branch. The pull request's own versions never count. */
interface BaseBranch {
  readonly settings: Config["approval"];
  readOwnership(): Promise<Ownership>;
}

export async function readBaseBranch(context: JobContext, pull: Pull): Promise<BaseBranch> {
  const { repository, store } = context;
  const tip = await tipOf(context, pull.baseRef);
  const change = await readChange(repository, store, { tip, head: pull.headSha, pullNumber: pull.number });
  const policy = await context.readPolicy();
  return {
    settings: await settingsIn({ config: change.configFiles.base, policy, repository: repository.name.repo }),
    async readOwnership() {
      const paths = changedPaths(change);
      const wanted = ownersPathsFor(paths);
      const snapshot = await store.snapshot(repository, tip);
      const vendored = snapshot.vendoredOwners.filter(({ path }) => !DEPENDENCY_OWNERS.test(path));
      const entries = [...snapshot.files, ...vendored].filter(({ path }) => wanted.has(path));
      if (entries.length > MAX_OWNERS_FILES || entries.reduce((sum, { size }) => sum + size, 0) > MAX_OWNERS_BYTES)
        throw new TooLarge(
          `the OWNERS files above the changed files are more than ${MAX_OWNERS_FILES}, or hold over 2 MB`,
        );
      const files = [];
      for (const entry of entries) files.push(SourceFile.of(entry.path, await store.blob(repository, entry)));
      return ownershipOf(paths, files);
    },
  };
}

async function settingsIn(inputs: ConfigInputs): Promise<Config["approval"]> {
  try {
    return (await configFor(inputs)).approval;
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    // A mistake elsewhere in a file must not silence a required check, or the repair could never be merged.
    const { approval } = await configOfValidFiles(inputs);
    const valueOf = (key: keyof Config["approval"]) =>
      writtenIn(inputs.config, key) ?? writtenIn(inputs.policy, key) ?? approval[key];
    return { enabled: valueOf("enabled"), releaseNotes: valueOf("releaseNotes") };
  }
}

/** A key under `approval`, read by its text from a file that may not parse. */
function writtenIn(file: SourceFile | undefined, key: string): boolean | undefined {
  const [section = ""] = /^approval:.*(?:\r?\n(?!\w).*)*/m.exec(file?.text.replace(/#.*/g, "") ?? "") ?? [];
  const [, value] = new RegExp(`\\b${key}:\\s*(true|false)\\b`).exec(section) ?? [];
  return value === undefined ? undefined : value === "true";
}

/** With both paths of a rename. Where GitHub's list may be cut short, whatever is not known to be the same counts. */
export function changedPaths({
  files,
  listsAll,
  base,
  head,
}: Pick<RemoteChange, "files" | "listsAll" | "base" | "head">): string[] {
  const listed = files.flatMap(({ path, formerPath }) => (formerPath ? [formerPath, path] : [path]));
  if (listsAll) return listed;

  const entries = [base, head].flatMap((side) => [...side.files, ...side.links]);
  const versions = new Map<string, string[]>();
  for (const { path, sha } of entries) versions.set(path, [...(versions.get(path) ?? []), sha]);
  const differing = [...versions].flatMap(([path, [one, other]]) => (one === other ? [] : [path]));
  const unknown = [base, head].flatMap((side) => [...side.otherPaths, ...side.submodules]);
  return [...new Set([...listed, ...differing, ...unknown])];
}
