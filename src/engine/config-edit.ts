import { isDeepStrictEqual } from "node:util";
import { CONFIG_PATHS, type Config, type Report, type SourceFile } from "../model/index.js";
import { analyse, type Analysis } from "./analyse.js";
import { configUnder, lineOfSetting, loadValidConfig, refuseMistakes } from "./config.js";
import { pathLayersOf } from "./layers.js";
import { findLoosenedSettings } from "./loosenings.js";
import { findNew } from "./match-findings.js";
import { pathConfigsOf } from "./path-configs.js";
import type { Rulebook } from "./rulebook.js";

/** The config file on each side of a change. `base` is the merge-base's, so that they differ only by the change. */
export interface ConfigFiles {
  readonly base?: SourceFile;
  readonly head?: SourceFile;
}

interface ConfigEdit extends Pick<Report, "loosened" | "hiddenByConfig"> {
  /** What the policy's locks will refuse of the edited config. */
  readonly ignoredLoosenings?: Report["ignoredLoosenings"];
}

export const NO_CONFIG_EDIT: ConfigEdit = { loosened: [], hiddenByConfig: [] };

/**
 * How a change relaxes the config, and what that will hide once it is merged.
 * @param head The head, as `rulebook` judges it.
 */
export async function reviewConfigEdit(files: ConfigFiles, head: Analysis, rulebook: Rulebook): Promise<ConfigEdit> {
  if (files.base?.text === files.head?.text) return NO_CONFIG_EDIT;
  const policy = rulebook.config.sources?.policy;
  const before = (await loadValidConfig(files.base, policy)) ?? configUnder(policy);
  const after = await loadValidConfig(files.head, policy);
  if (!after) return NO_CONFIG_EDIT;
  const paths = [...head.tree.files.keys()].map((path) => rulebook.prefix + path);
  const ignoredLoosenings = (await pathConfigsOf(after)).ignoredAt(paths);
  if (judgeAlike(before, after)) return { ...NO_CONFIG_EDIT, ignoredLoosenings };

  const shownUnder = async (config: Config) => {
    const isJudging = judgeAlike(config, rulebook.config);
    const { tree, candidates, mistakes } = isJudging ? head : await analyse(head.tree, await rulebook.with(config));
    if (config === after) refuseMistakes(mistakes);
    return { tree, candidates: candidates.filter(({ finding, waiver }) => !waiver && finding.severity !== "note") };
  };
  const hidden = findNew(await shownUnder(before), await shownUnder(after));

  const settings = await findLoosenedSettings(before, after, paths);
  if (settings.length === 0 && hidden.size > 0) settings.push({ route: [], why: "changes what the rules accept" });

  const path = (files.head ?? files.base)?.path ?? CONFIG_PATHS[0];
  const loosened = [];
  for (const { route, why } of settings) {
    const setting = route.filter((step) => typeof step === "string").join(".");
    loosened.push({ path, line: await lineOfSetting(files.head, route), setting, why });
  }
  return { loosened, hiddenByConfig: [...hidden].map(({ finding }) => finding), ignoredLoosenings };
}

/** Whether two configs have the same values and overrides, on whichever lines. */
function judgeAlike(a: Config, b: Config): boolean {
  const valuesOf = ({ sources, ...values }: Config) => [
    values,
    pathLayersOf(sources).map(({ paths, entries }) => [paths, entries.map(({ key, value }) => [key, value])]),
    // A config that repeats one of the policy's values still wins over the policy's overrides.
    pathLayersOf({ policy: sources?.policy }).length > 0 && sources?.own?.layers[0]?.entries.map(({ key }) => key),
  ];
  return isDeepStrictEqual(valuesOf(a), valuesOf(b));
}
