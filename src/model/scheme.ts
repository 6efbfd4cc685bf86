// The Go types that a manager's clients and caches can work with.
import type { Edit, Location } from "./finding.js";
import type { Found, Unresolved } from "./found.js";

/** What start-up adds to a manager's scheme. It has `unresolved` if the scheme itself can't be told. */
export interface Scheme extends Found<SchemeAddition> {
  /** Its last addition, or else its creation. */
  readonly at: Location;
  /** Why it may hold a package that is not among its items. Undefined if it is sure not to. */
  mayAlsoHold(path: string): Unresolved | undefined;
  /** Imports a package and repeats a neighbouring addition for it. Undefined where that might not compile. */
  editsToAdd(path: string): readonly Edit[] | undefined;
}

export interface SchemeAddition {
  /** An import path, or `BUILT_IN_PACKAGES`. */
  readonly package: string;
  readonly at: Location;
}

/** client-go's scheme holds all of these. apiextensions is not among them. */
export const BUILT_IN_PACKAGES = "k8s.io/api/...";

export function addsPackage(added: string, path: string): boolean {
  return added === path || (added === BUILT_IN_PACKAGES && path.startsWith("k8s.io/api/"));
}
