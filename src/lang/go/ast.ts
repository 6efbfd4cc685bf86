// Go syntax as plain data. As in go/ast, a type is an expression. Parentheses and comments are dropped.

interface Node {
  readonly line: number;
}

/** A variable, parameter or constant declared inside a function. Every use of it points at this one object. */
export interface Local extends Node {
  readonly name: string;
  /** Its written type. For a variadic parameter, the slice. */
  readonly type?: Expression;
  readonly isParameter: boolean;
  /** What it is given, at its declaration and later, in the order of the source. */
  readonly sources: readonly Source[];
}

/** Result number `index` of `value`; with `range`, the key (0) or the element (1) of it. */
export interface Source {
  readonly value: Expression;
  readonly index: number;
  readonly range?: boolean;
}

/** Also `nil`, `true`, `false`, `iota` and `_`. Without `local` it belongs to a package or the language. */
export interface Name extends Node {
  readonly kind: "name";
  readonly name: string;
  readonly local?: Local;
}

/** `operand.name`. Its line is that of `name`, which tells the links of a chain apart. */
export interface Selector extends Node {
  readonly kind: "selector";
  readonly operand: Expression;
  readonly name: string;
}

/** A call or a conversion. Its line is that of the opening parenthesis. */
export interface Call extends Node {
  readonly kind: "call";
  readonly callee: Expression;
  readonly args: readonly Expression[];
  /** The last argument is followed by `...`. */
  readonly spread: boolean;
  readonly endLine: number;
}

/** `type{key: value, …}`. Inside another literal the type may be left out. */
export interface Composite extends Node {
  readonly kind: "composite";
  readonly type?: Expression;
  readonly elements: readonly { readonly key?: Expression; readonly value: Expression }[];
}

export interface Signature {
  /** One for each argument. An unnamed one is called `_`. */
  readonly parameters: readonly Local[];
  readonly variadic: boolean;
  readonly results: readonly Local[];
}

/** A function literal, or the syntax of a declared function. */
export interface Func extends Node, Signature {
  readonly kind: "func";
  readonly receiver?: Local;
  /** Its own, or those that its receiver names. */
  readonly typeParameters: readonly string[];
  readonly body: readonly Statement[];
}

/** A field of a struct or a method of an interface. An embedded one has the name of its type. */
export interface Field extends Node {
  readonly name: string;
  readonly type: Expression;
  readonly embedded: boolean;
  readonly tag?: string;
}

export type Expression =
  | Name
  | Selector
  | Call
  | Composite
  | Func
  | (Node &
      (
        | { readonly kind: "string"; readonly value: string }
        | { readonly kind: "number"; readonly value: number }
        /** Also `&x`, and `*x` as a value or a type. */
        | { readonly kind: "unary"; readonly operator: string; readonly operand: Expression }
        | { readonly kind: "binary"; readonly operator: string; readonly left: Expression; readonly right: Expression }
        /** `operand[index]`, or a generic given its types. */
        | { readonly kind: "index"; readonly operand: Expression; readonly indices: readonly Expression[] }
        /** `operand[low:high]` */
        | {
            readonly kind: "slice";
            readonly operand: Expression;
            readonly low?: Expression;
            readonly high?: Expression;
          }
        | { readonly kind: "assertion"; readonly operand: Expression; readonly type: Expression }
        /** A slice, an array or a channel. */
        | { readonly kind: "listType"; readonly element: Expression }
        | { readonly kind: "mapType"; readonly element: Expression }
        | { readonly kind: "structType" | "interfaceType"; readonly fields: readonly Field[] }
        | ({ readonly kind: "funcType" } & Signature)
        | { readonly kind: "other" }
      ));

interface Span extends Node {
  readonly endLine: number;
}

/** `=`, `+=` and the like. `var`, `const` and `:=` all have the operator `:=`; `var x T` has no values. */
export interface Assignment extends Span {
  readonly kind: "assign";
  readonly operator: string;
  readonly targets: readonly Expression[];
  readonly values: readonly Expression[];
}

/** `else if` is an `otherwise` that holds one `If`. */
export interface If extends Span {
  readonly kind: "if";
  readonly init?: Statement;
  readonly condition: Expression;
  readonly then: readonly Statement[];
  readonly otherwise: readonly Statement[];
}

/** Any `for`. With `range`, `targets` take the key and the element. */
export interface Loop extends Span {
  readonly kind: "for";
  readonly label?: string;
  readonly init?: Statement;
  readonly condition?: Expression;
  readonly post?: Statement;
  readonly range?: Expression;
  readonly targets: readonly Expression[];
  readonly body: readonly Statement[];
}

export interface Switch extends Span {
  readonly kind: "switch";
  /** What the cases' values are: values to compare with `subject` (or conditions), types, or none for `select`. */
  readonly on: "value" | "type" | "channel";
  readonly label?: string;
  readonly init?: Statement;
  readonly subject?: Expression;
  readonly cases: readonly Case[];
}

/** A case without values is the default, or a case of `select`, whose communication starts its body. */
export interface Case extends Node {
  readonly values: readonly Expression[];
  /** The `v` of `switch v := x.(type)`. */
  readonly alias?: Local;
  readonly body: readonly Statement[];
}

export type Statement =
  | Assignment
  | If
  | Loop
  | Switch
  | (Span &
      (
        | { readonly kind: "expression" | "defer" | "go"; readonly value: Expression }
        | { readonly kind: "return"; readonly values: readonly Expression[] }
        | { readonly kind: "block"; readonly body: readonly Statement[] }
        | { readonly kind: "break" | "continue" | "goto" | "fallthrough" | "label"; readonly label?: string }
      ));

export interface TypeSpec extends Node {
  readonly kind: "type";
  readonly name: string;
  readonly typeParameters: readonly string[];
  readonly isAlias: boolean;
  readonly type: Expression;
}

/** One name of a `const` or `var` at the top of a file. */
export interface ValueSpec extends Node {
  readonly kind: "const" | "var";
  readonly name: string;
  readonly type?: Expression;
  /** A constant that is given none repeats the one above it. */
  readonly value?: Expression;
  /** A constant's place in its group. */
  readonly iota?: number;
}
