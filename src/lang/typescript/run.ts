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

/** One pass through a function or a module and all that it calls. Both arms of an open test are taken, in turn. */
export class Run {
  path: Path;
  /** False after a return, throw, break or continue, until the construct that it leaves has ended. */
  alive = true;
  stack: readonly Frame[] = [];
  time = 0;

  readonly constructing = new Set<Value>();
  readonly #exits: Exit[] = [];

  constructor(
    readonly program: Program,
    readonly origin: ts.Node,
    readonly observer: Observer,
    /** It follows calls however far they lead from the explored files. */
    readonly isThorough = false,
  ) {
    this.path = startPath(origin);
  }

  spend(steps = 1): void {
    this.time += steps;
    this.program.effort.spend(steps);
  }

  /** What must hold to get here from an earlier path. */
  since(earlier: Path): Value {
    const links = linksSince(earlier, this.path);
    this.spend(links.length);
    return conditionOf(links);
  }

  /** Takes each arm that `test` allows, and gives the value of either. */
  fork(test: Value, node: ts.Node, then: () => Value | void, otherwise?: () => Value | void): Value {
    const known = decide(test, this.path);
    if (known !== undefined || !this.alive) return (known ? then() : otherwise?.()) ?? UNDEFINED;

    this.observer.tests?.(test);
    const entry = this.path;
    const mark = this.#exits.length;
    const time = this.time;
    this.path = assume(entry, test, node, time);
    const first = { value: then() ?? UNDEFINED, alive: this.alive, path: this.path };
    this.path = assume(entry, not(test), node, time);
    this.alive = true;
    const second = otherwise?.() ?? UNDEFINED;

    if (!first.alive) return second;
    if (!this.alive) {
      this.path = first.path;
      this.alive = true;
      return first.value;
    }
    this.path = this.#avoid(entry, this.#exits.slice(mark)).path;
    return choice(test, first.value, second);
  }

  /** Evaluates something that does not depend on the path at hand, such as a constant that is needed early. */
  aside(act: () => unknown): void {
    const path = this.path;
    const alive = this.alive;
    const stack = this.stack;
    const mark = this.#exits.length;
    this.path = rootOf(path);
    this.alive = true;
    this.stack = [];
    try {
      act();
    } finally {
      this.path = path;
      this.alive = alive;
      this.stack = stack;
      this.#exits.length = mark;
    }
  }

  exit(kind: ExitKind, node: ts.Node, value: Value = UNDEFINED): void {
    if (this.alive) this.#exits.push({ kind, node, value, path: this.path });
    this.alive = false;
  }

  /** Runs a construct. If it always exits, it now does so only unless `test` holds, and the run goes on where that does. */
  unless(test: Value, node: ts.Node, construct: () => void): void {
    const entry = this.path;
    const mark = this.#exits.length;
    construct();
    if (this.alive) return;
    const exits = this.#exits.splice(mark);
    for (const exit of exits) {
      this.#exits.push(exit.kind === "throw" ? exit : { ...exit, path: assume(exit.path, not(test), node, this.time) });
    }
    this.path = assume(entry, test, node, this.time);
    this.alive = true;
  }

  /** Runs a construct at whose end the exits of one kind arrive, and gives those. */
  catching(kind: ExitKind, construct: () => void): TakenExit[] {
    const entry = this.path;
    const mark = this.#exits.length;
    construct();
    const exits = this.#exits.slice(mark);
    this.spend(exits.length);
    if (!exits.some((exit) => exit.kind === kind)) return [];

    const onward = exits.filter((exit) => exit.kind !== kind);
    this.#exits.splice(mark, Infinity, ...onward);
    this.path = this.#avoid(entry, onward).path;
    this.alive = true;
    return this.#avoid(entry, exits).taken.filter((exit) => exit.kind === kind);
  }

  /** The path from `entry` that takes none of the exits, and when each is taken. */
  #avoid(entry: Path, exits: readonly Exit[]): { path: Path; taken: TakenExit[] } {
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
