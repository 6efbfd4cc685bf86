// Which release of a library a module builds with.
import coerce from "semver/functions/coerce.js";
import type { GoModule } from "../../../lang/go/index.js";

/** A pre-release counts as its release. Without a version to go by, the current one is assumed. */
export function requiresAtLeast(module: GoModule | undefined, library: string, least: string): boolean {
  const release = coerce((module?.replaces.get(library) ?? module?.requires.get(library))?.version);
  return !release || release.version === "0.0.0" || release.compare(least) >= 0;
}
