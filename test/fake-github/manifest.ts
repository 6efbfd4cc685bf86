import { readFileSync } from "node:fs";
import { load } from "js-yaml";
import { packageFile } from "../../src/model/index.js";

/** What the App was registered with. */
export const MANIFEST = load(readFileSync(packageFile("app.yml"), "utf8")) as {
  default_permissions: Record<string, string>;
  default_events: string[];
};
