// Compares when a conversion adds wrangler with when it removes cert-manager, by truth table.
import type { CertPatch, PatchSite, SwitchStates, SwitchTest } from "../../src/model/index.js";

/** A table has a row for each combination. */
const MAX_SWITCHES = 16;

export type Gating =
  | { readonly kind: "same" }
  | { readonly kind: "unresolved"; readonly why: string }
  | {
      readonly kind: "split";
      /** The half that can run without the other. If both can, the add. */
      readonly alone: "add" | "removal";
      /** One way to bring that about: a test of each switch that matters, and its state. */
      readonly example: readonly { readonly test: SwitchTest; readonly on: boolean }[];
      /** Every test of those switches. */
      readonly tests: readonly SwitchTest[];
    };

/** Bit number `row` says whether something holds when the switches are set as the bits of `row` are. */
type Table = bigint;

export function gatingOf({ adds, removals, tests }: Pick<CertPatch, "adds" | "removals" | "tests">): Gating {
  const ids = [...new Set([...removals, ...adds].flatMap(({ when }) => when.flatMap((states) => [...states.keys()])))];
  if (ids.length > MAX_SWITCHES) return { kind: "unresolved", why: `more than ${MAX_SWITCHES} conditions` };

  const columns = new Map(ids.map((id, index) => [id, column(index, ids.length)]));
  const add = tableOf(adds, columns);
  const removal = tableOf(removals, columns);
  if (add === removal) return { kind: "same" };

  const deciding: SwitchTest[] = [];
  for (const [index, [id, on]] of [...columns].entries()) {
    const dependsOnIt = (table: Table) => (table & on) >> (1n << BigInt(index)) !== (table & ~on);
    if (!dependsOnIt(add) && !dependsOnIt(removal)) continue;
    const own = tests.filter((test) => test.id === id);
    deciding.push(...own.filter(({ kind }) => kind !== "unresolved"));
    // An unresolved condition that both the add and the removal require can't make one run without the other.
    const isShared = ((add | removal) & on) === 0n || ((add | removal) & ~on) === 0n;
    const unread = own.find(({ kind }) => kind === "unresolved");
    if (isShared || (own.length > 0 && !unread)) continue;
    return { kind: "unresolved", why: unread ? `${unread.name} at ${unread.at.path}:${unread.at.line}` : id };
  }

  const addAlone = add & ~removal;
  const rows = addAlone === 0n ? removal & ~add : addAlone;
  const firstRow = rows & -rows;
  const example = [...new Map(deciding.map((test) => [test.id, test])).values()]
    .map((test) => ({ test, on: ((columns.get(test.id) ?? 0n) & firstRow) !== 0n }))
    .sort((a, b) => Number(b.on) - Number(a.on));
  return { kind: "split", alone: addAlone === 0n ? "removal" : "add", example, tests: deciding };
}

/** The rows in which switch number `index` is on. */
function column(index: number, count: number): Table {
  const run = 2 ** index;
  return BigInt(`0b${("1".repeat(run) + "0".repeat(run)).repeat(2 ** (count - index - 1))}`);
}

/** The rows in which some site runs. */
function tableOf(sites: readonly PatchSite[], columns: ReadonlyMap<string, Table>): Table {
  const everyRow = (1n << (1n << BigInt(columns.size))) - 1n;
  const rowsWith = (states: SwitchStates) =>
    [...states].reduce((rows, [id, on]) => rows & ((columns.get(id) ?? 0n) ^ (on ? 0n : everyRow)), everyRow);
  return sites.flatMap(({ when }) => when).reduce((rows, states) => rows | rowsWith(states), 0n);
}
