import type { Finding } from "./finding.js";
import type { Report } from "./report.js";

/** What an audit says before its repositories. With them, it is the JSON that `audit --format json` prints. */
export interface AuditHeader {
  readonly version: 1;
  /** The day on which it ran, in UTC. */
  readonly date: string;
  /** With `--org`. */
  readonly owner?: string;
  /** With `--since`: the earlier audit's date, and those of its repositories that this one lacks. */
  readonly since?: { readonly date: string; readonly dropped: readonly string[] };
}

/** Which files of a repository were audited, and where they can be seen. */
export interface Revision {
  /** Null outside git, in a repository without commits, and where it could not be read. */
  readonly commit: string | null;
  /** The repository's web address. It is any text: link only what `webAddressOf` gives for it. */
  readonly url?: string;
  /** The way from the top of the repository to the audited folder, ending in `/`. */
  readonly prefix?: string;
  /** The folder differs from the commit. */
  readonly modified?: true;
}

export interface CheckedRepository extends Revision {
  readonly name: string;
  /** The ids of the rules that were on. */
  readonly rules: readonly string[];
  readonly report: Report;
  /** Absent without `--since`, and if the earlier audit could not read the repository. */
  readonly since?: Changes;
}

interface UnreadRepository extends Revision {
  readonly name: string;
  readonly error: string;
}

export type AuditedRepository = CheckedRepository | UnreadRepository;

/** A repository's findings against those of an earlier audit. */
export interface Changes {
  /** The earlier commit, in which the lines of `fixed` and `hidden` lie. */
  readonly commit: string | null;
  readonly new: readonly Finding[];
  readonly fixed: readonly Finding[];
  /** No longer reported, but not known to be fixed. */
  readonly hidden: readonly (Finding & { readonly why: string })[];
}
