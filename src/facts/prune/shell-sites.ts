import { mergeVersions, type ShellCommand } from "../../lang/shell/command.js";
import { followScript } from "../../lang/shell/index.js";
import type { Script } from "../../lang/shell/snippet.js";
import type { Budget, Location, PruneSite, Scan } from "../../model/index.js";
import { commandSite } from "./command-site.js";
import { mayHoldSites } from "./files.js";
import { appliesThroughVariable, PRUNE_FLAG } from "./kubectl.js";
import { findDefinition } from "./source-text.js";

/** The scripts that one piece of source comes to, once for each way through its host language's branches. */
export type ScriptVariants = readonly (readonly Script[])[];

/** One evaluation of a command. A loop, or a function with several callers, evaluates it several times. */
export interface SiteEvaluation {
  readonly site: PruneSite;
  /** It was evaluated without its caller or its includer, so any other evaluation of the command replaces it. */
  readonly outOfContext: boolean;
}

interface EvaluationOptions {
  readonly budget: Budget;
  /** The files that its words may come from. Those that it sources are added. */
  readonly sources: Set<string>;
}

const MAY_MATTER = /--prune|apply|diff|\$|source |\. /;

/** The sites in shell source. Text from another language marks what it can't resolve with `unknown`. */
export function evaluateSites(scan: Scan, variants: ScriptVariants, options: EvaluationOptions): SiteEvaluation[] {
  return commandsIn(scan, variants, options).flatMap((command) => {
    const sources = [...options.sources];
    const at = locationToEdit(scan, command.frames, sources);
    if (!at || !mayHoldSites(at.path)) return [];
    const lines = command.lines.map((words) => words.map((text) => ({ text })));
    const namedKubectl = appliesThroughVariable(sourceAt(scan, at));
    const inputs = { folders: command.folders, pipeline: [...command.upstream, command] };
    const site = commandSite(scan, { at, lines, sources, namedKubectl, inputs });
    return site ? [{ site, outOfContext: command.uncalled }] : [];
  });
}

function commandsIn(scan: Scan, variants: ScriptVariants, { budget, sources }: EvaluationOptions): ShellCommand[] {
  const follow = (script: Script) => {
    const { commands, sourced } = followScript(scan, script, { budget, marker: PRUNE_FLAG });
    for (const path of sourced) sources.add(path);
    return commands;
  };
  return mergeVersions(variants.map((scripts) => scripts.filter(({ text }) => MAY_MATTER.test(text)).flatMap(follow)));
}

/** The line that spells out the flags. For `run() { kubectl "$@"; }` that is the call, and for a macro its definition. */
function locationToEdit(scan: Scan, frames: readonly Location[], sources: readonly string[]): Location | undefined {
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
export function distinctSites(evaluations: readonly SiteEvaluation[]): PruneSite[] {
  const lineKey = ({ at }: PruneSite) => `${at.path}:${at.line}`;
  const inContext = new Set(evaluations.filter(({ outOfContext }) => !outOfContext).map(({ site }) => lineKey(site)));
  const sites = new Map<string, [PruneSite, ...PruneSite[]]>();
  for (const { site, outOfContext } of evaluations) {
    if (outOfContext && inContext.has(lineKey(site))) continue;
    const { live, scope, list, opaque } = site;
    const entries = list.entries.map(({ text }) => text);
    const verdict = JSON.stringify([lineKey(site), live, scope.by, scope.always, list.state, entries, opaque]);
    const duplicates = sites.get(verdict);
    if (duplicates) duplicates.push(site);
    else sites.set(verdict, [site]);
  }
  return [...sites.values()].map((duplicates) => ({
    ...duplicates[0],
    otherKeys: [...new Set(duplicates.map(({ key }) => key))].slice(1),
    appliedKinds: () => kindsOfAll(duplicates),
  }));
}

/** A command that applies other manifests each time needs the kinds of them all. */
function kindsOfAll(sites: readonly PruneSite[]): string[] | undefined {
  const lists = sites.map((site) => site.appliedKinds?.());
  return lists.every((list) => list !== undefined) ? [...new Set(lists.flat())].sort() : undefined;
}
