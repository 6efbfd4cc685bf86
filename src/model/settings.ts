import type { Severity } from "./finding.js";
import type { HouseRule } from "./house-rule.js";
import type { ConfigSources } from "./layer.js";

interface PruneResource {
  readonly group: string;
  readonly kind: string;
  /** Field paths, such as `spec.prune` and `spec.pruneAllowlist`. */
  readonly enabled: string;
  readonly allowlist: string;
}

/** The part of the config that front ends and rules read. */
export interface Settings {
  readonly pause: {
    /** Absent unless a config sets it. Cluster API's kinds then count as `block`, and all others as `any`. */
    readonly deletion?: "block" | "allow" | "any";
    readonly require: "contract" | "all";
    /** Annotation keys, or fields as `spec.NAME`. */
    readonly switches: readonly string[];
    /** Go functions and constants, as `IMPORT/PATH.Name` or `IMPORT/PATH.Type.Name`. */
    readonly helpers: readonly string[];
    /** A name like pause or suspend does not make a switch. */
    readonly switchesOnly: boolean;
  };
  readonly certs: { readonly exclusive: boolean };
  readonly prune: { readonly resources: readonly PruneResource[] };
}

/**
 * The defaults, the policy and `.github/ctrlvet.yml` merged, for the paths that no override names.
 * Plain data, so it can cross to a child process.
 */
export interface Config extends Settings {
  readonly mode: "enforce" | "advisory";
  /** Keyed by rule id or `FAMILY/*`. */
  readonly rules: Readonly<Partial<Record<string, Severity | "off">>>;
  readonly exclude: readonly string[];
  /** The least severity that gets a review comment. */
  readonly comments: Severity;
  readonly waivers: "any" | "base";
  readonly labels: false | { readonly approved: string; readonly changesNeeded: string };
  readonly approval: { readonly enabled: boolean; readonly releaseNotes: boolean };
  readonly house: readonly HouseRule[];
  /** Absent if it is the defaults alone. */
  readonly sources?: ConfigSources;
}

export const CONFIG_PATHS = [".github/ctrlvet.yml", ".github/ctrlvet.yaml"] as const;

/** The config file: what `fileAt` gives for the first of `CONFIG_PATHS` that exists. */
export function findConfigFile<File>(fileAt: (path: string) => File | undefined): File | undefined {
  for (const path of CONFIG_PATHS) {
    const file = fileAt(path);
    if (file !== undefined) return file;
  }
  return undefined;
}

export const DEFAULT_LABELS = { approved: "conventions/approved", changesNeeded: "conventions/changes-needed" };

export const DEFAULT_CONFIG: Config = {
  mode: "enforce",
  rules: {},
  exclude: [],
  comments: "warning",
  waivers: "any",
  labels: DEFAULT_LABELS,
  pause: { require: "contract", switches: [], helpers: [], switchesOnly: false },
  certs: { exclusive: false },
  prune: { resources: [] },
  approval: { enabled: false, releaseNotes: false },
  house: [],
};
