// Code that drives kubectl's apply package directly.
import { lastName, loadGo, memberOf } from "../../../lang/go/index.js";
import type { Expression, GoFunction, GoPackage } from "../../../lang/go/index.js";
import { listsIn, objectsIn, only, soleAtom, spellingOf } from "../../../lang/go/interpret/index.js";
import type { ObjectValue, Value } from "../../../lang/go/interpret/index.js";
import type { Location, PruneSite, Scan, SourceText } from "../../../model/index.js";
import { mayHoldSites } from "../files.js";
import { APPLY_PACKAGE } from "./markers.js";
import { FunctionObserver } from "./function-observer.js";
import { distinctEntries, literalEntries } from "./words.js";

/** A field that is given a value, or whose address is taken so that a flag can set it. */
interface FieldWrite {
  readonly field: string;
  /** The function that sets it. */
  readonly func: GoFunction | undefined;
  readonly observer: OptionsObserver;
  readonly at: Location;
  readonly isOnOptions: boolean;
  readonly isAlways: boolean;
  readonly value?: Value;
}

const LIST_FIELD = /^Prune(Allowlist|Whitelist|Resources)$/;
const FIELD = /^(Prune(Allowlist|Whitelist|Resources)?|ApplySet(Ref)?|DryRunStrategy)$/;

export function librarySites(scan: Scan): PruneSite[] {
  const importers = loadGo(scan).filesMentioning([APPLY_PACKAGE]);
  const homes = [...new Set(importers.map((file) => file.package))];
  const writes = homes.flatMap(fieldWritesIn);
  const pruneWrites = writes.filter(
    ({ field, func, observer, isOnOptions, value }) =>
      field === "Prune" && func === observer.root && isOnOptions && !value?.every(({ atom }) => atom === false),
  );
  return pruneWrites
    .filter((write) => pruneWrites.find(({ func }) => func === write.func) === write)
    .map((write) => siteOf(write, writes));
}

function fieldWritesIn(home: GoPackage): FieldWrite[] {
  const functions = home.files.filter(({ path }) => mayHoldSites(path)).flatMap((file) => file.functions);
  return functions
    .filter((func) => func.mentions(/Prune|Apply(Set|Options|Flags)/))
    .flatMap((func) => {
      const observer = new OptionsObserver(func);
      observer.follow();
      // A plain assignment is a better place to report than a flag's binding.
      return observer.writes.sort((a, b) => Number(!a.value) - Number(!b.value));
    });
}

function siteOf({ observer, at }: FieldWrite, all: readonly FieldWrite[]): PruneSite {
  const { root } = observer;
  // Options are often kept in a field, so what any function of the package sets counts. So does what a caller sets.
  const related = all.filter(
    (other) => other.observer.root.file.package === root.file.package || other.observer.functions.has(root),
  );
  const lists = related.filter((write) => LIST_FIELD.test(write.field) && !isEmptyList(write));
  const ownLists = lists.filter((list) => list.observer === observer);
  const applySets = related.filter(({ field }) => field.startsWith("ApplySet"));
  const dryRuns = observer.writes.filter(({ field }) => field === "DryRunStrategy");
  const isDry = ({ isAlways, value }: FieldWrite) =>
    isAlways && /DryRun(Client|Server)$/.test(spellingOf(soleAtom(value)));
  const isAlwaysHere = (write: FieldWrite) => write.observer === observer && write.isAlways;
  return {
    form: "library",
    subject: root.receiver ? `${root.receiver}.${root.name}` : root.name,
    key: "kubectl apply options",
    at,
    live: dryRuns.length === 0 || !dryRuns.every(isDry),
    scope: { by: applySets.length > 0 ? ["applyset"] : [], always: [], isMissing: false },
    list: {
      state: lists.length > 0 ? "present" : "absent",
      entries: entriesOf(ownLists.length > 0 ? ownLists : lists),
      besideApplySet: applySets.some(isAlwaysHere) && lists.some(isAlwaysHere),
    },
  };
}

function isEmptyList({ value, at }: FieldWrite): boolean {
  return value !== undefined && listsIn({ value, at }).flat().length === 0;
}

function entriesOf(lists: readonly FieldWrite[]): SourceText[] {
  const entries = lists.flatMap(({ observer, isOnOptions, value, at }) =>
    isOnOptions && value ? literalEntries(observer, listsIn({ value, at }).flat()) : [],
  );
  return distinctEntries(entries);
}

class OptionsObserver extends FunctionObserver {
  readonly writes: FieldWrite[] = [];

  override affectsResult(value: Value): boolean {
    return super.affectsResult(value) || objectsIn(value).some(isOptions);
  }

  protected override buildsList(func: GoFunction): boolean {
    const result = func.mentions(/Apply(Options|Flags)/) ? func.signature?.results[0]?.type : undefined;
    return super.buildsList(func) || (result !== undefined && /^Apply(Options|Flags)$/.test(lastName(result) ?? ""));
  }

  assigned(owner: ObjectValue, name: string, value: Value): void {
    this.#note(only(owner), name, this.run.line, value);
  }

  override evaluated(expression: Expression, values: readonly Value[]): undefined {
    super.evaluated(expression, values);
    if (expression.kind === "composite") {
      for (const { key, value } of expression.elements) {
        if (key?.kind === "name") this.#note(values[0], key.name, key.line, this.itemOf(value).value);
      }
    } else if (expression.kind === "unary" && expression.operator === "&" && expression.operand.kind === "selector") {
      const { operand: owner, name, line } = expression.operand;
      this.#note(this.itemOf(owner).value, name, line, undefined);
    }
    return undefined;
  }

  #note(owner: Value | undefined, field: string, line: number, value: Value | undefined): void {
    if (!FIELD.test(field)) return;
    const { func, file, statement } = this.run.frame;
    const at = { path: file.path, line, statementLine: statement?.line };
    const isOnOptions = objectsIn(owner).some(isOptions);
    this.writes.push({ field, func, observer: this, at, isOnOptions, isAlways: !this.isConditional, value });
  }
}

/** The package is not in the repository, so what its constructors return is known by their names. */
function isOptions({ type, origin: { call } }: ObjectValue): boolean {
  if (call?.name === "ToOptions" && call.receiver) return isOptions(call.receiver);
  if (call?.id?.includes(`${APPLY_PACKAGE}.NewApply`)) return /^NewApply(Options|Flags)$/.test(call.name);
  const member = type && memberOf(type, "Prune");
  return member?.kind === "external" && member.owners.some(({ path }) => path.endsWith(APPLY_PACKAGE));
}
