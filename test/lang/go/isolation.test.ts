import { expect, test } from "vitest";
import { callFunction, callValue, FunctionValue, isolated, only, Run } from "../../../src/lang/go/interpret/index.js";
import { programOf } from "./program.js";

const SOURCE = `package m
import "example.net/lib"
func build() any { return lib.New() }
func use(shared lib.Client) {
	shared.Name = "a"
	lib.See(shared.Host)
}`;

/** What a run on the heap of an earlier one has left of its object, during the work and after it. */
function traces(around: (work: () => void) => void) {
  const file = programOf({ "f.go": SOURCE }).file("f.go");
  const [build, use] = file.functions;
  const first = new Run({}, file);
  const [shared] = callFunction(first, build);
  const heap = first.heapSnapshot;
  const state = () => ({
    type: shared[0].atom.typeId,
    fields: [...shared[0].atom.fields.keys()],
    slots: heap.cells.length,
  });
  let during;
  around(() => {
    callValue(new Run({}, file, { heap }), only(new FunctionValue({ func: use, typeArgs: [] })), [shared]);
    during = state();
  });
  return { during, after: state() };
}

test("an isolated run learns what any other would, and leaves none of it for the next", () => {
  const learnt = { type: "example.net/lib.Client", fields: ["Name", "Host"], slots: 1 };
  expect(traces((work) => work())).toEqual({ during: learnt, after: learnt });
  expect(traces(isolated)).toEqual({ during: learnt, after: { type: "any", fields: [], slots: 0 } });
});
