// Code that drives kubectl's apply package directly.
import { functionOf, loadGo, memberOf, resolveType, symbolOf, typeOf, withoutPointer } from "../../../lang/go/index.js";
import type { Expression, GoFile, GoFunction, GoPackage, GoType, Syntax } from "../../../lang/go/index.js";
import { displayText } from "../../../lang/shell/unknown.js";
import type { Location, PruneSite, Scan } from "../../../model/index.js";
import { mayHoldSites } from "../files.js";
import { itemOf, itemsOf, type Item, type Place } from "./evaluate.js";
import { APPLY_PACKAGE } from "./index.js";
import { isConditional, literalEntries, statementLineOf, visitFunction } from "./visit.js";

/** A field that is given a value, or whose address is taken so that a flag can set it. */
interface Setting {
  readonly field: string;
  readonly func: GoFunction;
  readonly at: Location;
  readonly isOnOptions: boolean;
  readonly isAlways: boolean;
  readonly values?: readonly Item[];
}

const LIST_FIELD = /^Prune(Allowlist|Whitelist|Resources)$/;
const FIELD = /^(Prune(Allowlist|Whitelist|Resources)?|ApplySet(Ref)?|DryRunStrategy)$/;
const MAX_HOPS = 8;

export async function librarySites(scan: Scan): Promise<PruneSite[]> {
  const importers = (await loadGo(scan)).filesMentioning([APPLY_PACKAGE]);
  return [...new Set(importers.map((file) => file.package))].flatMap(sitesOf);
}

function sitesOf(home: GoPackage): PruneSite[] {
  const functions = home.files.filter(({ path }) => mayHoldSites(path)).flatMap((file) => file.functions);
  const settings = functions.filter((func) => func.mentions(/Prune|ApplySet/)).flatMap(settingsIn);
  const lists = settings.filter(({ field, values }) => LIST_FIELD.test(field) && values?.length !== 0);
  const applySets = settings.filter(({ field }) => field.startsWith("ApplySet"));
  const switches = settings.filter(
    ({ field, isOnOptions, values }) => field === "Prune" && isOnOptions && values?.[0]?.text !== "false",
  );

  return switches
    .filter((setting) => switches.find(({ func }) => func === setting.func) === setting)
    .map(({ func, at }): PruneSite => {
      const isAlwaysHere = (setting: Setting) => setting.func === func && setting.isAlways;
      const own = lists.filter((list) => list.func === func);
      const items = (own.length > 0 ? own : lists).flatMap(({ isOnOptions, values = [] }) =>
        isOnOptions ? values : [],
      );
      const dryRuns = settings.filter((setting) => setting.field === "DryRunStrategy" && setting.func === func);
      const isDry = (setting: Setting) =>
        setting.isAlways && /DryRun(Client|Server)$/.test(displayText(setting.values?.[0]?.text ?? ""));
      return {
        form: "library",
        subject: func.receiver ? `${func.receiver}.${func.name}` : func.name,
        key: "kubectl apply options",
        at,
        live: dryRuns.length === 0 || !dryRuns.every(isDry),
        scope: { by: applySets.length > 0 ? ["applyset"] : [], always: [], isMissing: false },
        list: {
          state: lists.length > 0 ? "present" : "absent",
          entries: literalEntries(items, func),
          besideApplySet: applySets.some(isAlwaysHere) && lists.some(isAlwaysHere),
        },
      };
    });
}

function settingsIn(func: GoFunction): Setting[] {
  const settings: Setting[] = [];
  const { file } = func;
  visitFunction(func, (node, place) => {
    for (const { field, line, value, isOnOptions } of fieldsSetBy(node, file)) {
      const at = { path: file.path, line, statementLine: statementLineOf(place) };
      const values = value && valuesOf(field, value, place);
      settings.push({ field, func, at, isOnOptions, isAlways: !isConditional(place), values });
    }
  });
  // A plain assignment is a better place to report than a flag's binding.
  return settings.sort((a, b) => Number(!a.values) - Number(!b.values));
}

function valuesOf(field: string, value: Expression, place: Place): readonly Item[] {
  return LIST_FIELD.test(field) ? itemsOf(value, place) : [itemOf(value, place)];
}

function* fieldsSetBy(
  node: Syntax,
  file: GoFile,
): Iterable<{ field: string; line: number; value?: Expression; isOnOptions: boolean }> {
  if (node.kind === "composite") {
    for (const { key, value } of node.elements) {
      if (key?.kind === "name" && FIELD.test(key.name))
        yield {
          field: key.name,
          line: key.line,
          value,
          isOnOptions: isOptionsType(node.type && resolveType(file, node.type)),
        };
    }
  }
  const targets =
    node.kind === "assign" ? node.targets : node.kind === "unary" && node.operator === "&" ? [node.operand] : [];
  for (const [index, target] of targets.entries()) {
    if (target.kind !== "selector" || !FIELD.test(target.name)) continue;
    const value = node.kind === "assign" ? node.values[index] : undefined;
    yield { field: target.name, line: target.line, value, isOnOptions: isOptions(file, target.operand, 0) };
  }
}

function isOptionsType(type: GoType | undefined): boolean {
  const member = type && memberOf(type, "Prune");
  return member?.kind === "external" && member.owners.some(({ path }) => path.endsWith(APPLY_PACKAGE));
}

/** The package is not in the repository, so what its constructors return is known by their names. */
function isOptions(file: GoFile, written: Expression, hops: number): boolean {
  const expression = withoutPointer(written);
  if (hops > MAX_HOPS) return false;
  if (isOptionsType(typeOf(file, expression))) return true;
  if (expression.kind === "name") {
    const declaration = symbolOf(file, expression)?.declaration;
    if (declaration?.kind === "var" && declaration.value)
      return isOptions(declaration.file, declaration.value, hops + 1);
    const [first] = expression.local?.sources ?? [];
    return first !== undefined && isOptions(file, first.value, hops + 1);
  }
  if (expression.kind !== "call" || functionOf(file, expression.callee)) return false;
  const { callee } = expression;
  if (callee.kind === "selector" && callee.name === "ToOptions") return isOptions(file, callee.operand, hops + 1);
  const symbol = symbolOf(file, callee);
  return symbol !== undefined && symbol.path.endsWith(APPLY_PACKAGE) && /^NewApply(Options|Flags)$/.test(symbol.name);
}
