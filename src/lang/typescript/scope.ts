import type { ts } from "ts-morph";
import { mayBeMutated } from "./mutations.js";
import { choice } from "./logic.js";
import type { Module } from "./module.js";
import { narrow, type Path, rootOf } from "./path.js";
import type { Run } from "./run.js";
import { type Slot, TRUE, unknown, type Value } from "./value.js";

/** Where an expression is evaluated. */
export interface Context {
  readonly scope: Scope;
  readonly run: Run;
}

/** The names that one block, function or module declares. `this` and `super` are names too. */
export class Scope {
  readonly #slots = new Map<string, Slot>();
  readonly #deferred = new Map<string, (run: Run) => void>();

  constructor(
    readonly module: Module,
    readonly createdOn: Path,
    readonly parent?: Scope,
    /** A `var` belongs to the nearest such scope. */
    readonly isFunction = false,
  ) {}

  declare(name: string, value: Value, node: ts.Node, run: Run): void {
    this.#deferred.delete(name);
    this.#slots.set(name, { value, node, assignedOn: run.path });
  }

  /** Declares a name when it is first used, so that an import or constant that nobody needs costs nothing. */
  defer(name: string, declare: (run: Run) => void): void {
    this.#deferred.set(name, declare);
  }

  names(): string[] {
    return [...this.#slots.keys()];
  }

  has(name: string): boolean {
    return this.#slots.has(name) || this.#deferred.has(name);
  }

  read(name: string, run: Run): Value | undefined {
    if (!this.has(name)) return this.parent?.read(name, run);
    const declare = this.#deferred.get(name);
    if (declare) {
      // A declaration that needs itself finds an unknown.
      this.declare(name, unknown(), run.origin, run);
      declare(run);
    }
    const slot = this.#slots.get(name);
    return slot && readSlot(slot, name, run);
  }

  write(name: string, value: Value, run: Run): void {
    if (!this.has(name)) return this.parent?.write(name, value, run);
    this.read(name, run);
    const slot = this.#slots.get(name);
    if (slot) {
      slot.value = choice(run.conditionSince(this.createdOn), value, slot.value);
      slot.assignedOn = run.path;
    }
  }
}

export function nested({ scope, run }: Context, isFunction = false): Context {
  return { scope: new Scope(scope.module, run.path, scope, isFunction), run };
}

export function readSlot(slot: Slot, name: string, run: Run): Value {
  // Between two runs, any function may have been called.
  if (rootOf(slot.assignedOn) !== rootOf(run.path) && mayBeMutated(slot, name, run.program.scan)) {
    slot.value = invalidate(slot.value);
    slot.assignedOn = run.path;
  }
  return narrow(slot.value, run.path);
}

/** What is still known of a value after code that was not followed may have changed it. */
export function invalidate(value: Value): Value {
  if (value.type === "literal" || value.type === "text") return unknown();
  if (value.type === "choice") return choice(unknown(), unknown(), value);
  if (value.type === "struct") value.rest ??= unknown();
  if (value.type === "list" && !value.items.at(-1)?.many)
    value.items.push({ value: unknown(), when: TRUE, many: true });
  return value;
}
