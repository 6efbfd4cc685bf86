import type { Location } from "../../../model/index.js";
import type { TracedText } from "../traced-text.js";
import type { Value } from "../value.js";

export interface Template {
  readonly body: readonly Node[];
  readonly defines: ReadonlyMap<string, Define>;
}

export interface Define {
  readonly body: readonly Node[];
  readonly source: string;
}

export type Node =
  | { readonly kind: "text"; readonly text: TracedText }
  | { readonly kind: "action"; readonly pipeline: Pipeline; readonly at: Location }
  | { readonly kind: "break" | "continue" }
  | Block;

/** An `if`, `with` or `range`, with its `else` branches. The first branch that holds is run. */
export interface Block {
  readonly kind: "block";
  readonly branches: readonly Branch[];
  /** The variables that any branch assigns to. */
  readonly assigns: readonly string[];
}

export interface Branch {
  readonly keyword: "if" | "with" | "range" | "else";
  /** Absent in a plain `else`. */
  readonly test?: Pipeline;
  readonly body: readonly Node[];
  /** The branch as it is written. */
  readonly source: string;
  /** Whether the body can write anything but space. */
  readonly prints: boolean;
  /** Whether it holds a YAML document of its own. */
  readonly startsObject: boolean;
  /** Whether it calls a function that changes a map in place. */
  readonly changesMaps: boolean;
  readonly at: Location;
}

export interface Pipeline {
  readonly kind: "pipeline";
  readonly variables: readonly string[];
  /** `:=`, as opposed to `=`. */
  readonly declares: boolean;
  readonly commands: readonly Command[];
}

export interface Command {
  readonly head: Operand;
  readonly args: readonly Operand[];
}

export type Operand =
  | { readonly kind: "constant"; readonly value: Value }
  | { readonly kind: "dot" }
  | { readonly kind: "variable" | "function"; readonly name: string }
  | { readonly kind: "fields"; readonly of: Operand; readonly names: readonly string[] }
  | Pipeline;
