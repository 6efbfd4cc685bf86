import { PastLimit, type Location } from "../../model/index.js";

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

/** Gives a limit the form of every other failure. Any error that is neither is thrown on. */
export function asTemplateError(error: unknown): TemplateError {
  if (error instanceof TemplateError) return error;
  if (error instanceof PastLimit) return new TemplateError("limit", `it ${error.message}`);
  throw error;
}

export function broken(message: string): never {
  throw new TemplateError("broken", message);
}
