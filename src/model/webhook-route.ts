// The paths at which the repository's Go code serves admission webhooks, or would if it were called.
import type { Location } from "./finding.js";
import type { Kind } from "./kind.js";
import { UNKNOWN } from "./unknown-text.js";

/** A call of `Register` on a webhook server gives one of these. A webhook builder gives two: one for each handler. */
export interface WebhookRoute {
  /** A part that can't be resolved, such as the group of another project's type, is `UNKNOWN`. */
  readonly path: string;
  /** The type that the builder is given. */
  readonly kind?: Kind;
  readonly at: Location;
  /** The function that sets it up. */
  readonly setup: { readonly name: string; readonly at: Location };
  /** Some program may call that function, under whatever condition. */
  readonly isReached: boolean;
  /** The builder succeeds without this handler, and then does not serve the path. */
  readonly lacks?: "defaulter" | "validator";
}

/** False for a route of which nothing is known. */
export function hasPath({ path: pattern }: WebhookRoute, path: string): boolean {
  if (pattern === UNKNOWN) return false;
  // As for any `http.ServeMux`, a final slash takes all that is below it.
  if (pattern.endsWith("/") && path.startsWith(pattern)) return true;
  const [start = "", end] = pattern.split(UNKNOWN);
  return end === undefined ? path === pattern : path.startsWith(start) && path.endsWith(end);
}
