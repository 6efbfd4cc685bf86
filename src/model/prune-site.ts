import type { Edit, Location } from "./finding.js";

/** A place that makes kubectl, or its code, delete the objects that an apply no longer holds. */
export interface PruneSite {
  /** A `slice` is an argument list that gets the prune flags where we can't see it run. */
  readonly form: "command" | "slice" | "library" | "reconciler" | "manifest";
  readonly subject: string;
  /** What the site prunes, free of path and wording: its sorted selector, its kind or its object. */
  readonly key: string;
  /** The keys of its other runs, where a loop or several callers give it other selectors. */
  readonly otherKeys?: readonly string[];
  readonly at: Location;
  /** It can delete: pruning is on, and it is neither a dry run nor a diff. */
  readonly live: boolean;
  readonly scope: PruneScope;
  readonly list: PruneList;
  /** What we could not resolve. It may hide any flag or option, so beside it no absence is proven. */
  readonly opaque?: Opaque;
  /** Where the site spells its list `--prune-whitelist`, in a file that never uses the new spelling. */
  readonly oldSpelling?: readonly SourceText[];
  /** The pinned version of a library that is too old to honour a list. */
  readonly outdatedLibrary?: string;
  /** What shows that the list is missing, or which field would hold it. */
  readonly evidence?: readonly { readonly at: Location; readonly note: string }[];
  /** The `group/version/Kind` of everything applied. Undefined unless all of it can be read. Computed on demand. */
  readonly appliedKinds?: () => readonly string[] | undefined;
  /** The edit that gives the site more arguments, if its syntax allows one. */
  readonly addArguments?: (words: readonly string[]) => Edit | undefined;
}

/** How a site chooses among the objects of the kinds that it prunes. */
export interface PruneScope {
  /** Every way that the site may use. */
  readonly by: readonly ScopeKind[];
  /** Those that it uses on every run. kubectl refuses two. */
  readonly always: readonly ScopeKind[];
  /** It is proven to lack one that it can't run without. A diff needs none. */
  readonly isMissing: boolean;
  /** The label selector, when a command spells it out. */
  readonly selector?: string;
}

export type ScopeKind = "selector" | "all" | "applyset";

export interface PruneList {
  /** `undeclared`: a manifest prunes, and nothing says whether its kind takes a list. */
  readonly state: "present" | "absent" | "undeclared";
  /** The literal entries. Computed ones are left out. */
  readonly entries: readonly SourceText[];
  /** The site passes a list and an ApplySet on the same run. */
  readonly besideApplySet?: boolean;
  /** The field or type that would hold the list. */
  readonly holder?: string;
}

export interface Opaque {
  /** As the source spells it. */
  readonly what: string;
  /** Nothing is unknown but the script's own `$@`, so a plain run has just the flags that we see. */
  readonly onlyScriptArguments: boolean;
}

/** A piece of text, and the line that spells it out. */
export interface SourceText {
  readonly text: string;
  readonly at: Location;
  /** The edit that puts other text in its place, unless it is pieced together. Several texts become several entries. */
  readonly replace?: (texts: readonly string[]) => Edit | undefined;
}
