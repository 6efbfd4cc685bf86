// Runs share the objects of a heap, and add the fields and types that they learn of. What one reconciler's run
// learnt must not reach the next, or a verdict would depend on their order.

/** How to undo each change to an older object. */
export type Journal = (() => void)[];

let journal: Journal | undefined;

export function currentJournal(): Journal | undefined {
  return journal;
}

/** Does some work, and then puts the objects that were made before it back as they were. */
export function isolated<T>(work: () => T): T {
  const outer = journal;
  const own: Journal = [];
  journal = own;
  try {
    return work();
  } finally {
    journal = outer;
    for (const undo of own.splice(0)) undo();
  }
}
