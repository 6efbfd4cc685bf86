// kubebuilder-declarative-pattern: its packages, its versions and its build tag.
import type { GoFile, GoModule } from "../../../lang/go/index.js";
import { folderOf, type Location } from "../../../model/index.js";

export const LIBRARY = "sigs.k8s.io/kubebuilder-declarative-pattern";
export const DECLARATIVE = `${LIBRARY}/pkg/patterns/declarative`;
export const APPLIERS = `${DECLARATIVE}/pkg/applier`;

/** The default applier honours a list since this day. v0.13.0 is the last tag before it. */
const FIRST_DAY_WITH_LIST = "20221120";
const LAST_TAG_WITHOUT_LIST = /^v0\.((\d|1[0-2])\.|13\.0\b)/;
const APPLYSET_BUILD_TAG = "without_direct_applier";

/** The requirement, if it pins a version that ignores the list. */
export function outdatedPin(module: GoModule | undefined): { version: string; at: Location } | undefined {
  const required = module?.requires.get(LIBRARY);
  const { version } = module?.replaces.get(LIBRARY) ?? required ?? {};
  if (!module || !required || !version) return undefined;
  const day = /[.-](\d{8})\d{6}-[\da-f]{12}/.exec(version)?.[1];
  const isOutdated = day ? day < FIRST_DAY_WITH_LIST : LAST_TAG_WITHOUT_LIST.test(version);
  return isOutdated ? { version, at: { path: module.file, line: required.line } } : undefined;
}

/** Whether the file's module may be built with the tag that makes the ApplySet applier the default. */
export function buildsWithApplySet({ package: { program, module }, source }: GoFile): boolean {
  const isOwnBuildFile = (path: string) => !/\.(go|md)$/.test(path) && program.modules.of(folderOf(path)) === module;
  const setsTag = (line: string) => line.includes(APPLYSET_BUILD_TAG) && !/^\s*#|\b(test|vet)\b/.test(line);
  if (new RegExp(`^//go:build .*(?<!!)${APPLYSET_BUILD_TAG}`, "m").test(source.text)) return true;
  const files = [...program.scan.tree.files.values()].filter(({ path }) => isOwnBuildFile(path));
  return files.some((file) => file.mentions(APPLYSET_BUILD_TAG) && file.text.split("\n").some(setsTag));
}
