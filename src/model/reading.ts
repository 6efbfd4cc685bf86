import type { Content } from "./content.js";

/** What a file says, in plain data that is much smaller than it is. */
export type Summary<T> = (content: Content, path: string) => T;

/**
 * All that has been learnt of one version of a file. Most files are only searched for markers, so an edit that
 * changes no answer changes no analysis. It holds none of the content, and can be kept longer than the file.
 */
export class Reading {
  /** The content was handed out, so anything may depend on any of it. */
  isWhole = false;
  /** Why it can't be analysed, or null if it can. Absent until that is asked. */
  problem?: string | null;
  readonly markers = new Map<string | RegExp, boolean>();
  readonly summaries = new Map<Summary<unknown>, unknown>();
}
