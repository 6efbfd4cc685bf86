import type { Blobs } from "../../github/snapshot.js";
import type { Report } from "../../model/index.js";
import type { Analysis } from "./analyser.js";

export interface Message {
  readonly type: string;
}

/** What every analysis process says, whatever its job. */
export type Lifecycle = { readonly type: "ready" } | { readonly type: "error"; readonly error: Error };

export type Task = Pick<Analysis, "head" | "base" | "renames" | "config">;

/** An analysis is one `task`, which the child answers with `missing`; any number of `blobs`; and `run`. */
export type ToChild =
  | { readonly type: "task"; readonly task: Task }
  | { readonly type: "blobs"; readonly blobs: Blobs }
  | { readonly type: "run" };

export type FromChild =
  | { readonly type: "missing"; readonly shas: readonly string[] }
  | { readonly type: "report"; readonly report: Report; readonly residentBytes: number };
