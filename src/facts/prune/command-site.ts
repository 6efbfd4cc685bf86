import { isKnown, SCRIPT_ARGUMENTS, displayText, replaceHoles } from "../../lang/shell/unknown.js";
import { folderOf, perFile } from "../../model/index.js";
import type { Location, Opaque, PruneScope, PruneSite, Scan, ScopeKind } from "../../model/index.js";
import { appliedKinds, type CommandInputs } from "./applied-kinds.js";
import {
  isListFlag,
  kubectlArguments,
  OLD_LIST_FLAG,
  parseArguments,
  PRUNE_FLAG,
  type Argument,
  type CommandLine,
  type Flag,
} from "./kubectl.js";
import { withoutPlaceholders } from "./placeholders.js";
import { argumentAdder, findSourceText } from "./source-text.js";

/** A command, in any language. */
export interface Invocation {
  readonly at: Location;
  /** Each command line that it may run, from the program on. One is enough where `conditional` marks what varies. */
  readonly lines: readonly (readonly Argument[])[];
  /** The lines are kubectl's arguments as one function builds them, with no program. The rest is out of sight. */
  readonly slice?: boolean;
  /** The source calls its program by a name like `KUBECTL`, whatever that resolves to. */
  readonly namedKubectl?: boolean;
  /** By default it may run in the root or beside its file, and nothing is known of its input. */
  readonly inputs?: CommandInputs;
  /** Other files that its words may come from. */
  readonly sources?: readonly string[];
}

const FALSE = /^(0|f|F|false|False|FALSE)$/;
const SCOPE_FLAGS = { selector: "--selector", all: "--all", applyset: "--applyset" } as const;
const SCOPE_KINDS = Object.keys(SCOPE_FLAGS) as ScopeKind[];

/** The site that a command is, if it makes kubectl prune. What is opaque in it is listed by `pruneSiteFrontEnds`. */
export function commandSite(scan: Scan, invocation: Invocation): PruneSite | undefined {
  const { at, slice = false, inputs = { folders: ["", folderOf(at.path)], pipeline: [] } } = invocation;
  const runs = invocation.lines
    .map((line) => (slice ? line : kubectlArguments(line, invocation.namedKubectl)))
    .flatMap((args) => (args ? parseArguments(args) : []))
    .filter((run) => prunes(run, slice))
    .map((run) => withoutPlaceholders(scan, run, at));
  if (runs.length === 0) return undefined;

  const listFlags = runs.flatMap((run) => run.flags.filter((flag) => isListFlag(flag.name)));
  // A slice whose list flag gets no entry is a table of flags, such as those that a wrapper forbids.
  if (slice && !listFlags.some(({ value }) => value && !value.startsWith("-"))) return undefined;
  const sourceTextsOf = (text: string, hint: Location | undefined) => findSourceText(scan, text, invocation, hint);
  const literals = new Map(listFlags.map(({ value = "", valueAt }) => [value, valueAt]));
  // An entry that is empty on only some runs comes from following both sides of `if [ -n "$kind" ]`.
  const isEmptyEntry = ({ name, value, conditional }: Flag) => isListFlag(name) && !value && !conditional;
  if (!runs.every((run) => run.flags.some(isEmptyEntry))) literals.delete("");
  const entries = [...literals]
    .filter(([text]) => isKnown(text))
    .flatMap(([text, hint]) => sourceTextsOf(text, hint)[0]);
  const oldFlags = new Map(listFlags.filter(({ name }) => name === OLD_LIST_FLAG).map((flag) => [flag.at?.line, flag]));
  const oldSpelling = [...oldFlags.values()].flatMap(({ text, at }) => sourceTextsOf(text.split("=")[0] ?? text, at));
  // A file with both spellings chooses between them by kubectl's version.
  const knowsNewSpelling = [at, ...oldSpelling.map((old) => old.at)]
    .flatMap(({ path }) => scan.tree.files.get(path) ?? [])
    .some(usesNewSpelling);

  const liveRuns = runs.filter((run) => isLive(run, slice));
  const scope = scopeOf(liveRuns.length > 0 ? liveRuns : runs, slice);
  const verb = runs.every((run) => run.operands[0] === "diff") ? "diff" : "apply";
  const selection = scope.selector ? ` -l ${displayText(scope.selector)}` : scope.by.includes("all") ? " --all" : "";
  return {
    form: slice ? "slice" : "command",
    subject: `kubectl ${verb} --prune${selection}`,
    key: replaceHoles(scope.selector ?? "", "?")
      .split(",")
      .map((term) => term.trim().replace("==", "="))
      .sort()
      .join(","),
    at,
    live: liveRuns.length > 0,
    scope: { ...scope, selector: scope.selector && displayText(scope.selector) },
    list: {
      state: listFlags.length > 0 ? "present" : "absent",
      entries,
      besideApplySet: runs.every((run) => isAlways(run, "applyset")) && listFlags.length > 0,
    },
    opaque: opaqueOf(runs),
    oldSpelling: oldSpelling.length > 0 && !knowsNewSpelling ? oldSpelling : undefined,
    appliedKinds: () => appliedKinds(scan, runs, inputs),
    addArguments: argumentAdder(scan, invocation),
  };
}

const usesNewSpelling = perFile(({ text }) =>
  text.split("\n").some((line) => /prune[-_]allowlist/.test(line) && !/^\s*(#|\/\/)/.test(line)),
);

/** The values that a flag may end up with: the last that is always given, and any conditional one after it. */
function finalValues({ flags }: CommandLine, name: string): Flag[] {
  const given = flags.filter((flag) => flag.name === name);
  return given.slice(
    Math.max(
      0,
      given.findLastIndex((flag) => !flag.conditional),
    ),
  );
}

function prunes(run: CommandLine, slice: boolean): boolean {
  const [verb, subcommand = ""] = run.operands;
  const mayBeApply = verb === undefined && (slice || run.opaque.length > 0);
  if (!slice && !mayBeApply && verb !== "apply" && verb !== "diff") return false;
  if (subcommand.endsWith("-last-applied") || run.flags.some(({ name }) => name === "--help" || name === "--h"))
    return false;
  return finalValues(run, PRUNE_FLAG).some(({ value = "" }) => !FALSE.test(value));
}

function isLive(run: CommandLine, slice: boolean): boolean {
  if (slice ? run.operands.includes("diff") : run.operands[0] !== "apply") return false;
  const isDry = ({ value = "client" }: Flag) => isKnown(value) && value !== "none" && !FALSE.test(value);
  const comesWithPrune = ({ conditional, branch }: Flag) =>
    !conditional || (branch !== undefined && finalValues(run, PRUNE_FLAG).every((flag) => flag.branch === branch));
  return !["--dry-run", "--server-dry-run"].some((name) => {
    const values = finalValues(run, name);
    return values.some(comesWithPrune) && values.every(isDry);
  });
}

function isSet({ name, value }: Flag): boolean {
  return name === SCOPE_FLAGS.all ? !FALSE.test(value ?? "") : Boolean(value);
}

function isAlways(run: CommandLine, kind: ScopeKind): boolean {
  const values = finalValues(run, SCOPE_FLAGS[kind]);
  const isCertain = (flag: Flag) => isSet(flag) && (kind !== "all" || isKnown(flag.value ?? ""));
  return values[0]?.conditional === false && values.every(isCertain);
}

function scopeOf(runs: readonly CommandLine[], slice: boolean): PruneScope {
  const given = (kind: ScopeKind) => runs.flatMap((run) => finalValues(run, SCOPE_FLAGS[kind])).filter(isSet);
  const by = SCOPE_KINDS.filter((kind) => given(kind).length > 0);
  const isApply = runs.every((run) => run.operands[0] !== "diff");
  return {
    by,
    always: isApply ? SCOPE_KINDS.filter((kind) => runs.every((run) => isAlways(run, kind))) : [],
    isMissing: isApply && !slice && by.length === 0 && runs.every((run) => run.opaque.length === 0),
    // Pick the same one of several every time, so that reordering branches makes no new finding.
    selector: given("selector")
      .map(({ value = "" }) => value)
      .sort()[0],
  };
}

function opaqueOf(runs: readonly CommandLine[]): Opaque | undefined {
  const words = [...new Set(runs.flatMap((run) => run.opaque))];
  if (words.length === 0) return undefined;
  return {
    what: words
      .slice(0, 3)
      .map((word) => displayText(word) || "a template action")
      .join(", "),
    onlyScriptArguments: words.every((word) => word === SCRIPT_ARGUMENTS),
  };
}
