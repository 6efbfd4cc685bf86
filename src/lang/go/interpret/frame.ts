import type { Location } from "../../../model/index.js";
import {
  resolveType,
  type Call,
  type Expression,
  type Func,
  type GoFile,
  type GoFunction,
  type GoType,
  type Local,
  type Statement,
  type TypeArguments,
} from "../index.js";
import type { Path } from "./path.js";
import type { Cell, ObjectValue, Value } from "./values.js";

/** A path that leaves a function, and its results. */
export interface Exit {
  readonly path: Path;
  readonly values: readonly Value[];
}

export interface DeferredCall {
  readonly call: Expression;
  /** The path that reached the `defer`. */
  readonly path: Path;
  /** True on the paths that did. */
  readonly isRegistered: Cell;
}

/** One activation of a function. */
export class Frame {
  /** The declared function, also for a closure inside it. */
  readonly func: GoFunction | undefined;
  readonly syntax: Func | undefined;
  /** Where a closure finds the variables that it captures. */
  readonly outer: Frame | undefined;
  readonly types: TypeArguments | undefined;
  /** What it returns is what the whole run returns. */
  readonly isTail: boolean;
  readonly caller: Frame | undefined;
  /** The call that entered it, if the code spells one out. */
  readonly call: Call | undefined;
  /** The line of that call. */
  readonly calledAt: number | undefined;
  /** For the initialiser of a constant. */
  readonly iota: number | undefined;

  readonly locals = new Map<Local, Cell>();
  readonly exits: Exit[] = [];
  readonly deferred: DeferredCall[] = [];
  /** The paths that wait at the end of a loop or a switch, or at a label. */
  jumps: Map<string, Path[]> | undefined = undefined;
  /** The innermost statement that is being followed. */
  statement: Statement | undefined = undefined;
  /** A closure or a pointer may keep its variables alive after it returns. */
  isCaptured = false;
  /** In a run that only lists, it stands for every error that the function returns. */
  anyError: ObjectValue | undefined = undefined;
  private knownVia: readonly Location[] | undefined = undefined;

  constructor(
    readonly file: GoFile,
    known: Partial<
      Pick<Frame, "func" | "syntax" | "outer" | "types" | "isTail" | "caller" | "call" | "calledAt" | "iota">
    > = {},
  ) {
    this.func = known.func;
    this.syntax = known.syntax;
    this.outer = known.outer;
    this.types = known.types;
    this.isTail = known.isTail ?? false;
    this.caller = known.caller;
    this.call = known.call;
    this.calledAt = known.calledAt;
    this.iota = known.iota;
  }

  /** The calls that lead to it, outermost first. */
  get via(): readonly Location[] {
    const { caller, call, calledAt: line } = this;
    if (!caller || line === undefined) return (this.knownVia ??= []);
    return (this.knownVia ??= call ? [...caller.via, caller.file.at({ line })] : caller.via);
  }

  /** This frame or, for a variable that a closure has captured, the one around it that holds it. */
  ownerOf(local: Local): Frame | undefined {
    return this.locals.has(local) ? this : this.outer?.ownerOf(local);
  }

  /** A type as it is written here, resolved only if somebody asks. */
  typeOf(written: Expression | undefined): () => GoType | undefined {
    // Objects keep these, and must not keep the frame's variables alive with them.
    const { file, types } = this;
    return () => written && resolveType(file, written, types);
  }
}
