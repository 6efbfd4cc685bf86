import type { Location } from "../../model/index.js";

/**
 * Why a template gave no output:
 * - `unreadable`: it is a link, or no text;
 * - `syntax`: we can't parse it;
 * - `refused`: it reached `fail`, on purpose;
 * - `broken`: Helm too would stop, at a nil pointer or a wrong type;
 * - `limit`: it takes more steps or depth than we allow.
 */
export type Cause = "unreadable" | "syntax" | "refused" | "broken" | "limit";

export class TemplateError extends Error {
  constructor(
    override readonly cause: Cause,
    message: string,
    public at?: Location,
  ) {
    super(message);
  }
}

export function broken(message: string): never {
  throw new TemplateError("broken", message);
}
