// kubectl run from Go, and the functions that build its arguments.
import { loadGo, referencesTo, type GoFunction, type GoProgram } from "../../../lang/go/index.js";
import { SCRIPT_LIMITS } from "../../../lang/shell/limits.js";
import { snippetAt } from "../../../lang/shell/snippet.js";
import { unknownList } from "../../../lang/shell/unknown.js";
import { shellInput } from "../../../lang/shell/wrappers.js";
import { Budget, type Location, type PruneSite, type Scan } from "../../../model/index.js";
import { commandSite } from "../command-site.js";
import { PRUNE_FLAG } from "../kubectl.js";
import { distinctSites, evaluateSites } from "../shell-sites.js";
import { CommandObserver, type Command } from "./command-observer.js";
import { isPruneWord, linesOf, pruneItemIn } from "./words.js";

/** How far the flag is followed up through callers and fields. */
const MAX_HOPS = 3;

/** A site, as a run from one function sees it. */
interface ObservedSite {
  readonly site: PruneSite;
  readonly observer: CommandObserver;
  /** Where its `--prune` is written. */
  readonly flag: string;
  /** The callers of that function may know more of it. */
  readonly isOpen: boolean;
  /** The command is only one of those that a call through an interface may lead to. */
  readonly isIndirect?: boolean;
}

export function goCommandSites(scan: Scan): PruneSite[] {
  const program = loadGo(scan);
  const writers = functionsWithFlag(program);
  const holders = { functions: new Set(writers), fields: new Set<string>() };
  const commands: ObservedSite[] = [];
  const guesses: ObservedSite[] = [];
  const slices: ObservedSite[] = [];

  let roots = [...writers];
  for (let hop = 0; hop <= MAX_HOPS; hop++) {
    const next = new Set<GoFunction>();
    for (const root of roots) {
      const observer = new CommandObserver(root, holders);
      const results = observer.follow();
      if (!results) continue;
      const seen = observer.commands(results).flatMap((command) => observedSitesOf(command, observer, writers));
      commands.push(...seen);
      guesses.push(...observer.guesses.flatMap((command) => observedSitesOf(command, observer, writers)));
      slices.push(...observedSlices(observer));
      if (hop === MAX_HOPS) continue;

      const handsFlagOn = observer.flagFields.size > 0 || results.some((result) => observer.holds(result, isPruneWord));
      if (handsFlagOn || seen.some(({ isOpen }) => isOpen)) {
        for (const { from } of referencesTo(root)) if (!holders.functions.has(from)) next.add(from);
      }
      for (const field of observer.flagFields) {
        if (holders.fields.has(field)) continue;
        holders.fields.add(field);
        for (const reader of functionsNaming(program, [`.${field}`])) if (reader !== root) next.add(reader);
      }
    }
    roots = [...next].filter(({ file }) => !scan.isExcluded(file.path));
    for (const root of roots) holders.functions.add(root);
  }

  // Of the ways in which one flag is seen, the surest counts.
  const direct = commands.filter(({ isIndirect }) => !isIndirect);
  const chosen = [direct, guesses, slices, commands].reduce((known, others) => [
    ...known,
    ...others.filter(({ flag }) => !known.some((observed) => observed.flag === flag)),
  ]);
  return distinctSites(bestInformed(chosen).map((site) => ({ site, outOfContext: false })));
}

/** The functions that spell the flag, or name a constant or variable that does. */
function functionsWithFlag(program: GoProgram): Set<GoFunction> {
  const values = program
    .filesMentioning([PRUNE_FLAG])
    .flatMap((file) => file.specsMentioning(PRUNE_FLAG))
    .filter(({ kind, name }) => kind !== "type" && name.length > 2);
  return new Set(functionsNaming(program, [PRUNE_FLAG, ...values.map(({ name }) => name)]));
}

function functionsNaming(program: GoProgram, words: readonly string[]): GoFunction[] {
  const patterns = words.map((word) => (word.startsWith(".") ? `\\${word}` : `(?<!\\w)${word}`));
  const wholeWord = new RegExp(`(${patterns.join("|")})(?!\\w)`);
  return program.functionsMentioning(words).filter((func) => func.mentions(wholeWord));
}

function observedSitesOf(
  command: Command,
  observer: CommandObserver,
  writers: ReadonlySet<GoFunction>,
): ObservedSite[] {
  const { program } = observer.root.file.package;
  const word = command.lines.flat().find(({ text }) => isPruneWord(text));
  const flag = word?.at ?? (command.input.some(isPruneWord) ? command.callSites[0]?.at : undefined);
  if (!flag) return [];
  return sitesOf(program.scan, command, locate(command, flag, writers)).map((site) => ({
    site,
    observer,
    flag: `${flag.path}:${flag.line}`,
    isOpen: isHiddenByParameter(site, observer.root) || command.isReturned || observer.hasAssumedFields,
    isIndirect: command.callSites.some(({ isIndirect }) => isIndirect),
  }));
}

function isHiddenByParameter({ opaque }: PruneSite, { syntax }: GoFunction): boolean {
  const variables = opaque?.what.split(", ").map((word) => /^\w+/.exec(word)?.[0]) ?? [];
  return syntax?.parameters.some(({ name }) => variables.includes(name)) ?? false;
}

/** The call in the function that gives the flag, or else the flag itself: that is what the author would edit. */
function locate({ callSites, isContainer }: Command, flag: Location, writers: ReadonlySet<GoFunction>): Location {
  const spellsFlag = ({ file, line, chunk }: GoFunction) =>
    file.path === flag.path && line <= flag.line && flag.line <= file.source.lineAt(chunk.end);
  const own = callSites.find(({ func }) => func && spellsFlag(func))?.at;
  if (own && isContainer) return { ...flag, statementLine: Math.min(own.statementLine ?? own.line, flag.line) };
  if (own) return flag.line < own.line ? { ...own, statementLine: flag.line } : own;
  if ([...writers].some(spellsFlag)) return flag;
  // The flag is in a constant or a top-level variable.
  return (callSites.find(({ func }) => func && writers.has(func)) ?? callSites.at(-1))?.at ?? flag;
}

function sitesOf(scan: Scan, { lines, input, isContainer }: Command, at: Location): PruneSite[] {
  const scripts = lines.flatMap((line) => {
    const source = shellInput(line.map(({ text }) => text));
    return source === "stdin" ? input : source === undefined ? [] : (line[source]?.text ?? []);
  });
  // A pod's files are not the repository's.
  const folders = isContainer ? [] : undefined;
  if (scripts.length === 0) {
    const site = commandSite(scan, { at, lines, inputs: folders && { folders, pipeline: [] } });
    return site ? [site] : [];
  }
  const renderings = scripts.map((text) => [
    { ...snippetAt(text, at), arguments: [unknownList("its arguments")], folders },
  ]);
  const reading = { budget: new Budget(SCRIPT_LIMITS), sources: new Set([at.path]) };
  return distinctSites(evaluateSites(scan, renderings, reading));
}

function observedSlices(observer: CommandObserver): ObservedSite[] {
  const { scan } = observer.root.file.package.program;
  return [...observer.slices].flatMap(([flag, items]) => {
    const at = pruneItemIn(items)?.at;
    const site = at && commandSite(scan, { at, lines: linesOf(observer, items), slice: true });
    return site ? { site, observer, flag, isOpen: false } : [];
  });
}

/** A site is judged in its own function if that settles it, and otherwise where the function is called. */
function bestInformed(all: readonly ObservedSite[]): PruneSite[] {
  const calls = (outer: ObservedSite, inner: ObservedSite) =>
    outer.observer.functions.has(inner.observer.root) && !inner.observer.functions.has(outer.observer.root);
  return all.flatMap((observed) => {
    const { site, isOpen } = observed;
    const others = all.filter(({ site: { at } }) => at.path === site.at.path && at.line === site.at.line);
    const inner = others.filter((other) => calls(observed, other));
    if (inner.some((other) => !other.isOpen) || (isOpen && others.some((other) => calls(other, observed)))) return [];
    // `-l app=$name` stays one subject, whichever names its callers give.
    const { key, subject } = inner.find((other) => other.site.key !== "")?.site ?? site;
    return { ...site, key, subject };
  });
}
