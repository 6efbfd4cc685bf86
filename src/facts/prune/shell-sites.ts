import { mergeVersions, type ShellCommand } from "../../lang/shell/command.js";
import { followScript } from "../../lang/shell/index.js";
import { SCRIPT_LIMITS } from "../../lang/shell/limits.js";
import type { Script } from "../../lang/shell/snippet.js";
import { Budget, type Location, type PruneSite, type Scan } from "../../model/index.js";
import { commandSite } from "./command-site.js";
import { mayHoldSites } from "./files.js";
import { appliesThroughVariable, PRUNE_FLAG } from "./kubectl.js";
import { findDefinition } from "./source-text.js";

/** The scripts that one piece of source comes to, once for each way through its host language's branches. */
export type Renderings = readonly (readonly Script[])[];

/** One evaluation of a command. A loop, or a function with several callers, evaluates it several times. */
export interface SiteEvaluation {
  readonly site: PruneSite;
  /** It was evaluated without its caller or its includer, so any other sighting of it knows better. */
  readonly outOfContext: boolean;
}

interface Reading {
  readonly budget: Budget;
  /** The files that its words may come from. Those that it sources are added. */
  readonly sources: Set<string>;
}

const MAY_MATTER = /--prune|apply|diff|\$|source |\. /;

/** The sites in shell source. Text from another language marks what it can't resolve with `unknown`. */
export function shellSites(scan: Scan, script: Script): PruneSite[] {
  return distinctSites(
    evaluateSites(scan, [[script]], { budget: new Budget(SCRIPT_LIMITS), sources: new Set([script.path]) }),
  );
}

export function evaluateSites(scan: Scan, renderings: Renderings, reading: Reading): SiteEvaluation[] {
  return commandsIn(scan, renderings, reading).flatMap((command) => {
    const sources = [...reading.sources];
    const at = placeToEdit(scan, command.frames, sources);
    if (!at || !mayHoldSites(at.path)) return [];
    const lines = command.lines.map((words) => words.map((text) => ({ text })));
    const namedKubectl = appliesThroughVariable(sourceAt(scan, at));
    const surroundings = { folders: command.folders, pipeline: [...command.upstream, command] };
    const site = commandSite(scan, { at, lines, sources, namedKubectl, surroundings });
    return site ? [{ site, outOfContext: command.uncalled }] : [];
  });
}

function commandsIn(scan: Scan, renderings: Renderings, { budget, sources }: Reading): ShellCommand[] {
  const follow = (script: Script) => {
    const { commands, sourced } = followScript(scan, script, { budget, watch: PRUNE_FLAG });
    for (const path of sourced) sources.add(path);
    return commands;
  };
  return mergeVersions(
    renderings.map((scripts) => scripts.filter(({ text }) => MAY_MATTER.test(text)).flatMap(follow)),
  );
}

/** A function that only passes its arguments on is not what the author would edit, and nor is a macro's call. */
function placeToEdit(scan: Scan, frames: readonly Location[], sources: readonly string[]): Location | undefined {
  const spelling = (pattern: RegExp) => frames.find((frame) => pattern.test(sourceAt(scan, frame)));
  const spelled = spelling(/--prune(?![\w-])/) ?? spelling(/(?<![\w$({-])(apply|diff)(?![\w-])/);
  const [innermost] = frames;
  if (spelled || !innermost) return spelled;
  const definition = findDefinition(scan, sourceAt(scan, innermost), sources);
  if (!definition) return innermost;
  return definition.path === innermost.path ? { ...definition, statementLine: innermost.line } : definition;
}

function sourceAt(scan: Scan, { path, line, endLine = line }: Location): string {
  const file = scan.tree.files.get(path);
  return Array.from({ length: endLine - line + 1 }, (_, index) => file?.line(line + index)).join("\n");
}

/** One site for each command and verdict, however often it is evaluated. */
export function distinctSites(seen: readonly SiteEvaluation[]): PruneSite[] {
  const placeOf = ({ at }: PruneSite) => `${at.path}:${at.line}`;
  const inContext = new Set(seen.filter(({ outOfContext }) => !outOfContext).map(({ site }) => placeOf(site)));
  const sites = new Map<string, [PruneSite, ...PruneSite[]]>();
  for (const { site, outOfContext } of seen) {
    if (outOfContext && inContext.has(placeOf(site))) continue;
    const { live, scope, list, opaque } = site;
    const entries = list.entries.map(({ text }) => text);
    const verdict = JSON.stringify([placeOf(site), live, scope.by, scope.always, list.state, entries, opaque]);
    const twins = sites.get(verdict);
    if (twins) twins.push(site);
    else sites.set(verdict, [site]);
  }
  return [...sites.values()].map((twins) => ({
    ...twins[0],
    otherKeys: [...new Set(twins.map(({ key }) => key))].slice(1),
    appliedKinds: () => kindsOfAll(twins),
  }));
}

/** A command that applies other manifests each time needs the kinds of them all. */
function kindsOfAll(sites: readonly PruneSite[]): string[] | undefined {
  const lists = sites.map((site) => site.appliedKinds?.());
  return lists.every((list) => list !== undefined) ? [...new Set(lists.flat())].sort() : undefined;
}
