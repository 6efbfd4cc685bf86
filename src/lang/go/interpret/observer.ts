import type { Scenarios, Step } from "../../../model/index.js";
import type { Call, Expression, GoFunction, GoSymbol, GoType, Statement } from "../index.js";
import type { Path } from "./path.js";
import type { Truth } from "./truth.js";
import type { ExternalCall, ObjectValue, UnresolvedTest, Value } from "./values.js";

/**
 * All that a run knows beyond the language, and all that it tells. Every hook is optional, and one that
 * returns undefined leaves the matter to the language.
 */
export interface Observer {
  // What code from outside the repository means.

  /** Whether to treat a function, or the methods of a type, as external even if the repository holds it. */
  isLibrary?(id: string): boolean;
  /** Whether to treat all methods of one of the repository's types as external, also those of an interface. */
  isLibraryType?(type: GoType): boolean;
  /** The results of a call that is not followed. The pure parts of the standard library don't get here. */
  call?(call: ExternalCall): readonly Value[] | undefined;
  /** A method that means the same whoever declares it. */
  method?(receiver: Value, name: string): Value | undefined;
  /** A top-level constant or variable, when it is first read. */
  global?(symbol: GoSymbol): Value | undefined;
  /** A field that the code has not set. */
  field?(owner: ObjectValue, name: string): Value | undefined;
  /** `map[key]`, and its `ok`. */
  index?(map: Value, key: Value): Value | undefined;
  equal?(left: Value, right: Value): Truth | undefined;
  /** The `ok` of a type assertion, or a case of a type switch. */
  hasType?(value: Value, type: GoType | undefined): Truth | undefined;

  // What happens.

  /** Any expression, with its results. The hook may give others. */
  evaluated?(expression: Expression, values: readonly Value[]): readonly Value[] | undefined;
  beforeStatement?(statement: Statement): void;
  /** A step with an effect, while it is the last of the path. */
  recorded?(step: Step): void;
  built?(object: ObjectValue): void;
  assigned?(owner: ObjectValue, name: string, value: Value): void;
  /** `map[key] = value` or an entry of a literal. Without a value, `delete(map, key)`. */
  stored?(map: Value, key: Value, value: Value | undefined): void;
  entered?(func: GoFunction, args: readonly Value[]): void;
  returned?(values: readonly Value[]): void;
  /** The results of the run, as a deferred call leaves them. */
  amended?(values: readonly Value[]): void;
  /** A test that we can't see into decides a return, or whether other calls are made. `path` leads up to it. */
  onUnresolved?(test: UnresolvedTest, path: Path): void;

  // What is worth following.

  /** Whether a call of this name can be left out, arguments and all. */
  skipsCall?(name: string, call: Call): boolean;
  /** Whether a function could change the outcome, judged before it is parsed. */
  shouldEnter?(func: GoFunction, args: readonly Value[], receiver: Value | undefined): boolean;
  /** Whether an argument matters so much that every call which gets it is followed. */
  affectsResult?(arg: Value): boolean;
  /** For a run that only lists: whether a function makes the same steps given this type as given any other such. */
  isMereData?(type: GoType): boolean;
  /** What, besides its type, makes a function treat this object differently from another. Empty if nothing does. */
  distinguish?(object: ObjectValue): string;

  // A policy for switches, which may narrow what the language allows.

  refineCondition?(truth: Truth, scenarios: Scenarios): Truth;
  /** The paths that meet after a statement or, with `isReturn`, after a call. */
  refineJoin?(paths: readonly Path[], isReturn: boolean): readonly Path[];
  /** The values that one variable has on those paths. */
  refineValues?(values: readonly Value[], paths: readonly Path[]): readonly Value[];
}
