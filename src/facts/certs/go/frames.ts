import type { Frame, Run } from "../../../lang/go/interpret/index.js";
import type { Location } from "../../../model/index.js";

/** Where a frame is: at `line` if it is the innermost, and otherwise at the call that leads here. */
export function locationIn(run: Run, frame: Frame, line: number): Location {
  const inner = run.frames.find(({ caller }) => caller === frame);
  return frame.file.at((inner && (inner.call ?? frame.statement)) ?? { line });
}
