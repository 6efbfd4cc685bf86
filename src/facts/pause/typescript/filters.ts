import { locate } from "../../../lang/typescript/index.js";
import type { Kind } from "../../../model/index.js";
import { Objects } from "./objects.js";
import type { Registration } from "../../controllers/typescript/registrations.js";
import { isPause, Signals } from "./signals.js";
import type { Survey } from "../../controllers/typescript/survey.js";
import type { Trace } from "../../controllers/typescript/trace.js";

/** A handler that tests pause and writes nothing. It may feed the queue that a home-made reconciler drains. */
export interface Filter {
  readonly kind: Kind | undefined;
  /** What it means for a reconciler that it feeds. */
  readonly doubt: string;
}

export function filterIn({ program, kinds }: Survey, registration: Registration, trace: Trace): Filter | undefined {
  if (trace.calls.some(({ writes }) => writes)) return undefined;
  const kind = kinds.resolve(registration.kind);
  const signals = new Signals(new Objects(trace, kind, kinds), program.scan.settings.pause);
  const filters = program.attempt(registration.node, () =>
    [...trace.tests].some((test) => signals.of(test).some(isPause)),
  );
  const { path, line } = locate(registration.node);
  return filters ? { kind, doubt: `the watch at ${path}:${line} may keep paused objects from it` } : undefined;
}
