import type { Baseline } from "../../engine/index.js";
import type { ListedRepository } from "../../github/index.js";
import type { AuditedRepository } from "../../model/index.js";

export type Target = { readonly name: string } & ({ readonly folder: string } | { readonly remote: ListedRepository });

/** One repository's audit, as a child process is asked for it. */
export interface Task {
  readonly type: "audit";
  readonly target: Target;
  /** Read once, so that one version of it judges every repository. */
  readonly policy?: { readonly path: string; readonly text: string };
  readonly only?: readonly string[];
  readonly earlier?: Baseline;
}

export interface Audited {
  readonly type: "audited";
  readonly repository: AuditedRepository;
  /** What `check` would say on standard error. */
  readonly warnings: readonly string[];
  readonly residentBytes: number;
}
