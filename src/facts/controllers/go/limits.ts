import { PastLimit } from "../../../model/index.js";

type Attempt<T> = { result: T; limit?: undefined } | { result?: undefined; limit: string };

/** The result of a run, or the limit that ended it, as a clause: "following it takes more than…". */
export function attempt<T>(follow: () => T): Attempt<T> {
  try {
    return { result: follow() };
  } catch (error) {
    if (!(error instanceof PastLimit)) throw error;
    return { limit: `following it ${error.message}` };
  }
}
