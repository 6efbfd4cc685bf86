import { isDeepStrictEqual } from "node:util";
import { CONFIG_PATHS, DEFAULT_CONFIG, type Config, type Report, type SourceFile } from "../model/index.js";
import { analyse, type Analysis } from "./analyse.js";
import { lineOfSetting, loadValidConfig, refuseMistakes } from "./config.js";
import { findLoosenedSettings } from "./loosenings.js";
import { findNew } from "./match-findings.js";
import type { Rulebook } from "./rulebook.js";

/** The config file on each side of a change. `base` is the merge-base's, so that they differ only by the change. */
export interface ConfigFiles {
  readonly base?: SourceFile;
  readonly head?: SourceFile;
}

type ConfigEdit = Pick<Report, "loosened" | "hiddenByConfig">;

export const NO_CONFIG_EDIT: ConfigEdit = { loosened: [], hiddenByConfig: [] };

/**
 * How a change relaxes the config, and what that will hide once it is merged.
 * @param head The head, as `rulebook` judges it.
 */
export async function reviewConfigEdit(files: ConfigFiles, head: Analysis, rulebook: Rulebook): Promise<ConfigEdit> {
  if (files.base?.text === files.head?.text) return NO_CONFIG_EDIT;
  const before = (await loadValidConfig(files.base)) ?? DEFAULT_CONFIG;
  const after = await loadValidConfig(files.head);
  if (!after || isDeepStrictEqual(before, after)) return NO_CONFIG_EDIT;

  const shownUnder = async (config: Config) => {
    const isJudging = isDeepStrictEqual(config, rulebook.config);
    const { tree, candidates, mistakes } = isJudging ? head : await analyse(head.tree, await rulebook.with(config));
    if (config === after) refuseMistakes(mistakes);
    return { tree, candidates: candidates.filter(({ finding, waiver }) => !waiver && finding.severity !== "note") };
  };
  const hidden = findNew(await shownUnder(before), await shownUnder(after));

  const paths = [...head.tree.files.keys()].map((path) => rulebook.prefix + path);
  const settings = await findLoosenedSettings(before, after, paths);
  if (settings.length === 0 && hidden.size > 0) settings.push({ route: [], why: "changes what the rules accept" });

  const path = (files.head ?? files.base)?.path ?? CONFIG_PATHS[0];
  const loosened = [];
  for (const { route, why } of settings) {
    const setting = route.filter((step) => typeof step === "string").join(".");
    loosened.push({ path, line: await lineOfSetting(files.head, route), setting, why });
  }
  return { loosened, hiddenByConfig: [...hidden].map(({ finding }) => finding) };
}
