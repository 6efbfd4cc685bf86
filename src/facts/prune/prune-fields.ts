import type { Location } from "../../model/index.js";

/** Which fields of a custom resource turn pruning on and list the kinds. */
export interface PruneFields {
  /** Absent if the source does not say. */
  readonly group?: string;
  readonly version?: string;
  readonly kind: string;
  /** Paths from the object's root. One is absent if code computes it instead of reading a field. */
  readonly enabled?: readonly string[];
  readonly allowlist?: readonly string[];
  /** Something fills the list in when a manifest leaves it out. */
  readonly defaulted?: boolean;
  /** The list's name in Go. */
  readonly goName?: string;
  /** What ties the list to pruning. */
  readonly at?: Location;
}
