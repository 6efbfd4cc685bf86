import type { ts } from "ts-morph";
import { choice, not } from "./logic.js";
import { assume, conditionOf, decide, linksSince, type Path, rootOf, startPath } from "./path.js";
import type { Program } from "./program.js";
import { type Closure, type Item, type List, UNDEFINED, type Value } from "./value.js";

/** A call or `new`, with the values that it gets on one path. */
export interface Call {
  readonly node: ts.Node;
  readonly callee: Value;
  /** The arguments by position, and as they were spread. */
  readonly args: readonly Value[];
  readonly items: readonly Item[];
  /** The owner of a method, or the instance under construction for `super(…)`. */
  readonly self?: Value;
  readonly path: Path;
  /** The calls into the repository's own functions that led here, outermost first. */
  readonly stack: readonly Frame[];
  readonly time: number;
}

export interface Frame {
  readonly node: ts.Node;
  readonly callee: Closure;
  readonly items: readonly Item[];
  readonly time: number;
}

export interface Observer {
  /**
   * Sees each call that can't be followed. Returning true says that the callee is understood: the
   * functions that it is given are not run, and the lists are not taken to be changed.
   */
  leaves?(call: Call, result: Value): boolean | void;
  /** Sees each call of one of the repository's own functions. */
  enters?(call: Call & { readonly callee: Closure }): void;
  /** Sees each array literal's list, which may still grow. */
  lists?(list: List): void;
  /** Sees each test that may go either way. */
  tests?(test: Value): void;
}

type ExitKind = "return" | "throw" | "continue" | `break ${string}`;

interface Exit {
  readonly kind: ExitKind;
  readonly path: Path;
  readonly value: Value;
  readonly node: ts.Node;
}

/** An exit, with the condition under which it is taken once those before it were not. */
export type TakenExit = Exit & { readonly when: Value };

/** One pass through a function or a module and all that it calls. An undecided test has both arms run, in turn. */
export class Run {
  path: Path;
  /** False after a return, throw, break or continue, until the construct that it leaves has ended. */
  isReachable = true;
  stack: readonly Frame[] = [];
  time = 0;

  readonly constructing = new Set<Value>();
  readonly #exits: Exit[] = [];

  constructor(
    readonly program: Program,
    readonly origin: ts.Node,
    readonly observer: Observer,
    /** Whether to follow calls however far they lead from the entry files. */
    readonly followsEveryCall = false,
  ) {
    this.path = startPath(origin);
  }

  spend(steps = 1): void {
    this.time += steps;
    this.program.budget.spend(steps);
  }

  /** What must hold to get here from an earlier path. */
  conditionSince(earlier: Path): Value {
    const links = linksSince(earlier, this.path);
    this.spend(links.length);
    return conditionOf(links);
  }

  /** Takes each arm that `test` allows, and gives the value of either. */
  fork(test: Value, node: ts.Node, then: () => Value | void, otherwise?: () => Value | void): Value {
    const known = decide(test, this.path);
    if (known !== undefined || !this.isReachable) return (known ? then() : otherwise?.()) ?? UNDEFINED;

    this.observer.tests?.(test);
    const entry = this.path;
    const exitCount = this.#exits.length;
    const time = this.time;
    this.path = assume(entry, test, node, time);
    const first = { value: then() ?? UNDEFINED, alive: this.isReachable, path: this.path };
    this.path = assume(entry, not(test), node, time);
    this.isReachable = true;
    const second = otherwise?.() ?? UNDEFINED;

    if (!first.alive) return second;
    if (!this.isReachable) {
      this.path = first.path;
      this.isReachable = true;
      return first.value;
    }
    this.path = this.#pathAvoiding(entry, this.#exits.slice(exitCount)).path;
    return choice(test, first.value, second);
  }

  /** Evaluates code that does not depend on the current path, such as a module's constant on its first use. */
  inIsolation(act: () => unknown): void {
    const path = this.path;
    const isReachable = this.isReachable;
    const stack = this.stack;
    const exitCount = this.#exits.length;
    this.path = rootOf(path);
    this.isReachable = true;
    this.stack = [];
    try {
      act();
    } finally {
      this.path = path;
      this.isReachable = isReachable;
      this.stack = stack;
      this.#exits.length = exitCount;
    }
  }

  exit(kind: ExitKind, node: ts.Node, value: Value = UNDEFINED): void {
    if (this.isReachable) this.#exits.push({ kind, node, value, path: this.path });
    this.isReachable = false;
  }

  /** Runs a construct such as `try { return f(); }`. If it always exits, the run still goes on where `test` holds. */
  exitUnless(test: Value, node: ts.Node, construct: () => void): void {
    const entry = this.path;
    const exitCount = this.#exits.length;
    construct();
    if (this.isReachable) return;
    const exits = this.#exits.splice(exitCount);
    for (const exit of exits) {
      this.#exits.push(exit.kind === "throw" ? exit : { ...exit, path: assume(exit.path, not(test), node, this.time) });
    }
    this.path = assume(entry, test, node, this.time);
    this.isReachable = true;
  }

  /** Runs a construct that ends one kind of exit, as a function ends `return`, and gives the exits of that kind. */
  collectExits(kind: ExitKind, construct: () => void): TakenExit[] {
    const entry = this.path;
    const exitCount = this.#exits.length;
    construct();
    const exits = this.#exits.slice(exitCount);
    this.spend(exits.length);
    if (!exits.some((exit) => exit.kind === kind)) return [];

    const propagating = exits.filter((exit) => exit.kind !== kind);
    this.#exits.splice(exitCount, Infinity, ...propagating);
    this.path = this.#pathAvoiding(entry, propagating).path;
    this.isReachable = true;
    return this.#pathAvoiding(entry, exits).taken.filter((exit) => exit.kind === kind);
  }

  /** The path from `entry` that takes none of the exits, and when each is taken. */
  #pathAvoiding(entry: Path, exits: readonly Exit[]): { path: Path; taken: TakenExit[] } {
    let path = entry;
    const taken = exits.map((exit) => {
      const all = linksSince(entry, exit.path);
      this.spend(all.length);
      const links = all.filter((link) => decide(link.test, path) !== link.holds);
      const when = conditionOf(links);
      const { node, time } = links.at(-1) ?? exit.path;
      path = assume(path, not(when), node, time);
      return { ...exit, when };
    });
    return { path, taken };
  }
}
