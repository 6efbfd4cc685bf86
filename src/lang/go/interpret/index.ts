/**
 * The one evaluator of Go. It knows the language, and an `Observer` tells it what libraries mean.
 *
 *     const run = new Run({ call: (call) => void console.log(call.name) }, func.file);
 *     callFunction(run, func);
 *
 * A run follows all its scenarios at once: each value says what it is in each, and each path which of them
 * get there. It throws `PastLimit` when its budget ends. Any smaller cut leaves an `unresolved` step.
 */
export { assign } from "./assignments.js";
export { callFunction, callValue, externalResults, followCallbacks } from "./calls.js";
export { evaluate } from "./expressions.js";
export { Frame } from "./frame.js";
export { valuesGivenToField } from "./indirect.js";
export { isolated } from "./isolation.js";
export { holdsFunction, listsIn, spreadItems, valuesIn } from "./lists.js";
export { builtFieldsOf, objectsWithin } from "./nesting.js";
export type { Observer } from "./observer.js";
export { dereference } from "./operators.js";
export { inScenarios, type Path } from "./path.js";
export { newBudget, Run, type Heap, type RunOptions } from "./run.js";
export {
  endsProgram,
  endsProgramOnError,
  errorsAs,
  errorsIs,
  firstArgument,
  joinErrors,
  newError,
  splitWords,
  wrappingError,
  type Model,
} from "./standard-library.js";
export { execute } from "./statements.js";
export { format, joinStrings, partsOf } from "./strings.js";
export { Switches } from "./switches.js";
export { not, test, truthOf, valueOf, type Truth } from "./truth.js";
export { mapValue, union } from "./union.js";
export { markContents } from "./unresolved.js";
export * from "./values.js";
export { givenField, holderOf, memberIn, readField } from "./variables.js";
