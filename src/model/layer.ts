import type { Report } from "./report.js";

/** The repository of an owner that holds the policy for all its others. */
export const POLICY_REPOSITORY = ".github";
export const POLICY_PATH = "ctrlvet-policy.yml";

/** One value that a config or a policy sets. A list that adds up across layers gives one for each item. */
export interface LayerEntry {
  /** Such as `mode`, `pause.require` or `rules.prune/*`. */
  readonly key: string;
  readonly value: unknown;
  readonly path: string;
  readonly line: number;
}

/** The top level of a config or a policy, or one of its overrides. */
export interface Layer {
  /** The globs that limit it to some files. */
  readonly paths?: readonly string[];
  readonly entries: readonly LayerEntry[];
}

/** What one file says to one repository. A later layer wins. */
export interface LayeredFile {
  /** As a report names it. */
  readonly path: string;
  readonly layers: readonly Layer[];
}

/** An owner's policy, without the overrides for other repositories. */
export interface Policy extends LayeredFile {
  /** The top-level keys that the repository may tighten but not loosen. */
  readonly locked: readonly string[];
}

/** What a config was merged from, besides the defaults. */
export interface ConfigSources {
  readonly policy?: Policy;
  readonly own?: LayeredFile;
}

/** A value in force, and where it was set. */
export interface SourcedValue {
  /** Such as `pause.require`. A list that adds up has one of these for each item. */
  readonly setting: string;
  readonly value: unknown;
  /** `PATH:LINE`, or `default`. */
  readonly source: string;
}

/** What `ctrlvet config` shows. */
export interface ConfigDescription extends Pick<Report, "config" | "policy" | "ignoredLoosenings"> {
  readonly locked: readonly string[];
  readonly values: readonly SourcedValue[];
  /** For each override with `paths`, what it still decides once all layers are merged. */
  readonly overrides: readonly { readonly paths: readonly string[]; readonly values: readonly SourcedValue[] }[];
}
