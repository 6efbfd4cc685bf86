// kubectl run from Go, and the functions that build its arguments.
import { functionOf, lastName, loadGo, symbolOf } from "../../../lang/go/index.js";
import type { Call, Expression, GoFunction, GoProgram, Syntax } from "../../../lang/go/index.js";
import { snippetAt } from "../../../lang/shell/snippet.js";
import { unknown, unknownList } from "../../../lang/shell/unknown.js";
import { shellInput } from "../../../lang/shell/wrappers.js";
import type { Location, PruneSite, Scan } from "../../../model/index.js";
import { commandSite } from "../command-site.js";
import { isKubectl, PRUNE_FLAG, type Argument } from "../kubectl.js";
import { distinctSites, shellSites, type SiteEvaluation } from "../shell-sites.js";
import { argumentsOf, itemsOf, optional, placeInCallee, spelling, type Item, type Place } from "./evaluate.js";
import { isConditional, statementLineOf, visitFunction, visitPlace } from "./visit.js";

/** How far the flag is followed through the constants and functions that hand it on. */
const MAX_HOPS = 3;

export async function goCommandSites(scan: Scan): Promise<PruneSite[]> {
  const seen: SiteEvaluation[] = [];
  const slices: PruneSite[] = [];
  /** The `--prune` words that are seen to reach a command. */
  const consumed = new Set<string>();

  for (const func of functionsWithFlag(await loadGo(scan))) {
    let slice: PruneSite | undefined;
    visitFunction(func, (node, place) => {
      for (const items of slicesBuiltBy(node, place)) slice = sliceSite(scan, items) ?? slice;
      if (node.kind !== "call") return;
      slice = (node.spread && sliceSite(scan, argumentsOf(node, place, node.args.length - 1))) || slice;
      for (const line of commandLines(node, place)) {
        const flag = line.find(isPruneWord)?.at;
        const sites = flag ? sitesOf(scan, line, locate(node, place, flag, func)) : [];
        if (flag && sites.length > 0) consumed.add(`${flag.path}:${flag.line}`);
        // A function that is handed its arguments is judged where it is called, if we see a call.
        seen.push(...sites.map((site) => ({ site, outOfContext: site.opaque !== undefined })));
      }
    });
    if (slice) slices.push(slice);
  }
  const unconsumed = slices.filter(({ at }) => !consumed.has(`${at.path}:${at.line}`));
  return distinctSites([...seen, ...unconsumed.map((site) => ({ site, outOfContext: false }))]);
}

function functionsWithFlag(program: GoProgram): Set<GoFunction> {
  const found = new Set<GoFunction>();
  let markers = [PRUNE_FLAG];
  for (let hop = 0; hop < MAX_HOPS && markers.length > 0; hop++) {
    const isMarked = wordFinder(markers);
    const functions = program
      .functionsMentioning(markers)
      .filter((func) => !found.has(func) && func.mentions(isMarked));
    for (const func of functions) found.add(func);
    const files = hop === 0 ? program.filesMentioning(markers) : [];
    const values = files.flatMap((file) => file.specsMentioning(PRUNE_FLAG)).filter(({ kind }) => kind !== "type");
    const builders = functions.filter(({ syntax }) => syntax?.results[0]?.type?.kind === "listType");
    markers = [...values, ...builders].map(({ name }) => name).filter((name) => name.length > 2);
  }
  return found;
}

function wordFinder(words: readonly string[]): RegExp {
  return new RegExp(`(?<!\\w)(${words.join("|")})(?!\\w)`);
}

function isPruneWord({ text }: Argument): boolean {
  return /--prune(?![\w-])/.test(text);
}

/** The call, unless the flag is written in another function: that is then what the author would edit. */
function locate(call: Call, place: Place, flag: Location, { file, chunk, line }: GoFunction): Location {
  const at = { path: file.path, line: call.line, endLine: call.endLine, statementLine: statementLineOf(place) };
  const isOwn = flag.path === file.path && flag.line >= line && flag.line <= file.source.lineAt(chunk.end);
  if (isOwn) return flag.line < call.line ? { ...at, statementLine: flag.line } : at;
  const home = file.package.program.scan.tree.files.get(flag.path);
  const isInFunction =
    home &&
    file.package.program
      .file(home)
      .functions.some(({ line, chunk }) => line <= flag.line && flag.line <= home.lineAt(chunk.end));
  return isInFunction ? flag : at;
}

function sitesOf(scan: Scan, line: readonly Argument[], at: Location): PruneSite[] {
  const source = shellInput(line.map(({ text }) => text));
  const script = typeof source === "number" ? line[source] : undefined;
  if (script) return shellSites(scan, { ...snippetAt(script.text, at), arguments: [unknownList("its arguments")] });
  const site = commandSite(scan, { at, lines: [line] });
  return site ? [site] : [];
}

/** The command lines that a call runs, itself or through the functions that it hands the flag to. */
function commandLines(call: Call, place: Place): Argument[][] {
  const name = lastName(call.callee) ?? "";
  const symbol = symbolOf(place.file, call.callee);
  if (symbol?.path === "" && !symbol.declaration) return [];
  const callee = placeInCallee(call, place);
  if (!callee && /^Command(Context)?$/.test(name)) {
    const start = name === "Command" ? 0 : 1;
    const [program, words] = [call.args[start], [...argumentsOf(call, place, start), ...laterArguments(call, place)]];
    // A variable named like kubectl is kubectl, wherever its value comes from.
    const isNamed = program?.kind === "name" && call.args.length > start + 1 && isKubectl(unknown(program.name));
    return [isNamed ? [{ text: "kubectl" }, ...words.slice(1)] : words];
  }
  const isRunner = /^(must)?(run|exec|output)|kubectl/i.test(name);
  if (!callee && !isRunner) return [];
  const args = [...argumentsOf(call, place), ...call.args.flatMap((arg) => (call.spread ? [] : listOf(arg, place)))];
  if (!args.some(isPruneWord)) return [];

  const lines: Argument[][] = [];
  if (callee) visitPlace(callee, (node, inner) => node.kind === "call" && lines.push(...commandLines(node, inner)));
  if (lines.length > 0 || !isRunner) return lines;
  const program = args.findIndex(({ text }) => isKubectl(text));
  if (program !== -1 && !callee) return [args.slice(program)];
  // What we can't follow may add flags of its own.
  const verb = args.findIndex(({ text }) => text === "apply");
  const isNamedKubectl = program !== -1 || /kubectl/i.test(name);
  return isNamedKubectl && verb !== -1
    ? [[{ text: "kubectl" }, ...args.slice(verb), { text: unknownList(`what ${name} adds`) }]]
    : [];
}

/** What `cmd.Args = append(cmd.Args, …)` adds to the command that a call made. */
function laterArguments(call: Call, place: Place): Argument[] {
  const parent = place.ancestors.at(-2);
  if (parent?.kind === "return" && hasCallerThatSetsArgs(place)) return [{ text: unknownList("what its caller adds") }];
  const target = parent?.kind === "assign" ? parent.targets[parent.values.indexOf(call)] : undefined;
  if (!target) return [];
  const command = spelling(target);
  const isArgs = (node: Expression | undefined) => node !== undefined && spelling(node) === `${command}.Args`;
  const added: Argument[] = [];
  visitPlace(place, (node, inner) => {
    if (node.kind === "assign" && isArgs(node.targets[0]) && node.values[0]) {
      const [value] = node.values;
      const items = value.kind === "call" && isArgs(value.args[0]) ? argumentsOf(value, inner, 1) : undefined;
      added.push(
        ...(items && isConditional(inner) ? optional(items) : (items ?? [{ text: unknownList(`${command}.Args`) }])),
      );
    } else if (node.kind === "call" && node.args.some((arg) => spelling(arg) === command)) {
      const callee = functionOf(place.file, node.callee);
      if (callee?.mentions(".Args =")) added.push({ text: unknownList(`what ${callee.name} adds`) });
    }
  });
  return added;
}

function hasCallerThatSetsArgs({ file, func }: Place): boolean {
  const own = file.functions.find(({ line }) => line === func?.line);
  return !!own && file.package.program.functionsMentioning([`${own.name}(`]).some((other) => other.mentions(".Args ="));
}

/** What a statement returns, or what the slices that it assigns to hold by the end of their function. */
function slicesBuiltBy(node: Syntax, place: Place): (readonly Item[])[] {
  if (node.kind === "return") return node.values.map((value) => listOf(value, place));
  if (node.kind !== "assign") return [];
  return node.values.map((value, index) => {
    const [items, target] = [listOf(value, place), node.targets[index]];
    const isLocal = target?.kind === "name" && items.length > 0;
    return isLocal ? itemsOf({ ...target, line: Infinity }, { ...place, ancestors: [] }) : items;
  });
}

/** The items of an expression that is plainly a slice. */
function listOf(value: Expression, place: Place): readonly Item[] {
  const isAppend = value.kind === "call" && lastName(value.callee) === "append";
  const isList = isAppend || (value.kind === "composite" && value.type?.kind === "listType");
  return isList || value.kind === "name" ? itemsOf(value, place).filter((_, __, { length }) => length > 1) : [];
}

function sliceSite(scan: Scan, items: readonly Item[]): PruneSite | undefined {
  const at = items.find(isPruneWord)?.at;
  return at && commandSite(scan, { at, lines: [items], slice: true });
}
