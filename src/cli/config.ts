import { describeConfig } from "../engine/index.js";
import { renderConfigText } from "../report/config-text.js";
import { renderJson } from "../report/json.js";
import { repositoryNameOf } from "../source/index.js";
import { givenFiles, readLocalChange } from "./local-change.js";
import { print } from "./output.js";

export interface ConfigOptions {
  readonly config?: string;
  readonly policy?: string;
  readonly format: "text" | "json";
}

/** Prints the config that `check` would use for a folder. */
export async function printConfig(folder = ".", options: ConfigOptions): Promise<void> {
  const { change, repository: around } = await readLocalChange(folder, givenFiles(options));
  const { head, config, prefix = "" } = change;
  const description = await describeConfig(
    config,
    [...head.files.keys()].map((path) => prefix + path),
  );
  const repository = repositoryNameOf(folder, around);
  const isJson = options.format === "json";
  await print(
    isJson ? renderJson({ version: 1, repository, ...description }) : renderConfigText(description, repository),
  );
}
