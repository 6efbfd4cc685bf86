import { PastLimit } from "./budget.js";
import { remember } from "./remember.js";
import type { Settings } from "./settings.js";
import type { SourceFile } from "./source-file.js";
import type { Tree } from "./tree.js";

/** One analysis of one tree: how front ends find their files, and say what they could not read. */
export interface Scan {
  readonly tree: Tree;
  readonly settings: Settings;

  /**
   * The files to start from: those whose path is wanted and not excluded, and whose bytes hold one of
   * the markers. Such a file that can't be analysed is listed as skipped instead.
   */
  find(wanted: (path: string) => boolean, markers: readonly (string | RegExp)[]): SourceFile[];

  /** Whether the config keeps findings off a path. */
  isExcluded(path: string): boolean;

  /** A file that another one refers to, excluded or not. One that can't be analysed is listed as skipped. */
  read(path: string): SourceFile | undefined;

  /** Lists a file as not (fully) analysed. `reason` completes the sentence "This file …". Never gates. */
  skip(path: string, reason: string): void;

  /** Like `skip`, for a limit on size, depth or steps. A change that causes this gets `ctrlvet/unchecked`. */
  skipPastLimit(path: string, reason: string): void;

  /**
   * The result of a task: that of an earlier tree if all that it read then reads the same now, or else a new one.
   * The result must be plain data, which holds no scan and no file, and nobody may change it.
   * @param key With what the task reads, it must decide the result.
   */
  reuse<T>(key: readonly unknown[], task: () => T): T;
}

/** Does work on a file. If the work outgrows a limit, the file is listed as past it and the result is undefined. */
export function withinLimits<T>(scan: Scan, path: string, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof PastLimit)) throw error;
    scan.skipPastLimit(path, error.message);
    return undefined;
  }
}

/** Shares a cross-file result, such as a package index, among the front ends of one scan and no further. */
export function perScan<T>(compute: (scan: Scan) => T): (scan: Scan) => T {
  const results = new WeakMap<Scan, T>();
  return (scan) => remember(results, scan, () => compute(scan));
}

/** Turns the files of one language into facts. It loads its parser only when `scan.find` found something. */
export type FrontEnd<Fact> = (scan: Scan) => Promise<readonly Fact[]> | readonly Fact[];
