export const SEVERITIES = ["note", "warning", "error"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Orders severities: a note is 0, an error 2. */
export function rank(severity: Severity): number {
  return SEVERITIES.indexOf(severity);
}

/** Lines count from 1. Paths are relative to the tree's root, with `/`. */
export interface Location {
  readonly path: string;
  readonly line: number;
  /** The last line of a construct that spans several, such as a command with continuations. */
  readonly endLine?: number;
  /** Where the enclosing statement or declaration starts, if above `line`. A waiver may stand above it. */
  readonly statementLine?: number;
}

/** Replaces the whole lines `line` to `endLine`. To insert, replace a neighbouring line with itself and more. */
export interface Edit {
  readonly path: string;
  readonly line: number;
  readonly endLine: number;
  /** The new lines, without line ends. None deletes. */
  readonly lines: readonly string[];
}

export interface Fix {
  readonly description: string;
  readonly edits: readonly Edit[];
}

export interface Related {
  readonly path: string;
  readonly line: number;
  readonly note: string;
}

export interface Finding {
  readonly rule: string;
  readonly severity: Severity;
  readonly path: string;
  readonly line: number;
  readonly endLine: number;
  readonly subject: string;
  /** Plain text, which may quote the repository: every format must escape it. */
  readonly message: string;
  /** A hash of the rule and its key. It survives moves and renames, and twins share it. */
  readonly identity: string;
  /** A hash of the identity, the path and an ordinal, so that twins differ. */
  readonly fingerprint: string;
  /** Findings with the same one share a review comment. */
  readonly cause?: string;
  /** Where a house rule says to read more. It is any text: link only what `webAddressOf` gives for it. */
  readonly url?: string;
  readonly related: readonly Related[];
  /** Present only when analysing the fixed tree showed the finding gone and no new error or warning. */
  readonly fix?: Fix;
}
