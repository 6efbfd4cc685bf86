import type { Frame, Run } from "../../../lang/go/interpret/index.js";
import type { Location } from "../../../model/index.js";

/** The frames of the calls that lead to the code at hand, innermost first. */
export function framesOf(run: Run): Frame[] {
  const frames: Frame[] = [];
  for (let frame: Frame | undefined = run.frame; frame; frame = frame.caller) frames.push(frame);
  return frames;
}

/** Where a frame is: at `line` if it is the innermost, and otherwise at the call that leads here. */
export function locationIn(run: Run, frame: Frame, line: number): Location {
  const inner = framesOf(run).find(({ caller }) => caller === frame);
  return frame.file.at((inner && (inner.call ?? frame.statement)) ?? { line });
}
