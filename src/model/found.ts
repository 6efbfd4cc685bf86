import type { Location } from "./finding.js";

/** A list, and why it may be incomplete. A rule may claim an absence only if nothing in `unresolved` may hide one. */
export interface Found<T> {
  readonly items: readonly T[];
  readonly unresolved: readonly Unresolved[];
}

/** Something that was not followed. */
export interface Unresolved {
  readonly at: Location;
  /** A clause about the subject that holds it: "it hands its client to lib.Run, which can't be resolved". */
  readonly reason: string;
  /** A `call` that is listed nowhere else; a `branch`, and with it the order of effects; an `object`; or a `field` of one. */
  readonly mayHide: readonly ("call" | "branch" | "object" | "field")[];
}
