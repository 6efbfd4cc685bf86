import { isKnown, unknownList } from "../../../lang/shell/unknown.js";
import {
  type Call,
  descendants,
  fileOf,
  type Item,
  type List,
  locateWhole,
  outermostName,
  parseScript,
  Program,
  stringsIn,
  ts,
} from "../../../lang/typescript/index.js";
import type { PruneSite, Scan, SourceFile } from "../../../model/index.js";
import { LIBRARIES } from "../../typescript/libraries.js";
import { commandSite } from "../command-site.js";
import { ANY_LIST_FLAG, isListFlag, parseArguments } from "../kubectl.js";
import { distinctSites } from "../shell-sites.js";
import { type Command, commandsOf, kubectlFunctionCommands } from "./commands.js";
import { linesOf } from "./words.js";

const PRUNE_WORD = /--prune(?![\w-])/;

/** A command as one call shows it. */
interface Candidate {
  readonly site: PruneSite;
  /** The call that the author would edit. */
  readonly node: ts.Node;
  /** It ends at a function named kubectl, not at the call that starts the process. */
  readonly isShallow: boolean;
}

export function findSites(scan: Scan, files: readonly SourceFile[]): PruneSite[] {
  const candidates: Candidate[] = [];
  const lists: List[] = [];
  /** The `--prune` literals that some command was seen to use. */
  const used = new Set<ts.Node>();

  function observe(call: Call, find: () => Command[], isShallow: boolean): boolean {
    const flag = pruneFlagIn(call.items);
    if (!flag) return false;
    const node = [...call.stack, call].find(({ items }) => pruneFlagIn(items) === flag)?.node ?? call.node;
    const sources = [
      ...new Set([...stringsIn(call.args)].flatMap((word) => (word.node ? fileOf(word.node).path : []))),
    ];
    const sites = find().flatMap((lines) => commandSite(scan, { at: locateWhole(node), lines, sources }) ?? []);
    candidates.push(...sites.map((site) => ({ site, node, isShallow })));
    if (sites.length > 0) used.add(flag);
    return sites.length > 0;
  }
  const observeKubectlFunction = (call: Call, source: ts.Node) =>
    observe(call, () => kubectlFunctionCommands(scan, call).map((command) => asWrapped(command, source)), true);

  const program = new Program(scan, LIBRARIES, {
    enters: (call) => void observeKubectlFunction(call, call.callee.node),
    leaves: (call) => observe(call, () => commandsOf(scan, call), false) || observeKubectlFunction(call, call.node),
    lists: (list) => void lists.push(list),
  });
  program.explore(files);
  // A file may only hold the flags, for others to run.
  const unused = files.flatMap(pruneFlagsOf).filter((flag) => !used.has(flag));
  program.exploreUsersOf(unused.flatMap((flag) => outermostName(flag) ?? []));

  const slices = lists.flatMap((list) => {
    const flag = list.items.some(({ value }) => value.type === "literal") ? pruneFlagIn(list.items) : undefined;
    return flag && !used.has(flag) ? (sliceSite(scan, list, flag) ?? []) : [];
  });
  return distinctSites([...mostResolved(candidates), ...slices].map((site) => ({ site, outOfContext: false })));
}

function pruneFlagsOf(file: SourceFile): ts.Node[] {
  const syntax = parseScript(file);
  const isFlag = (node: ts.Node) =>
    (ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node)) && PRUNE_WORD.test(node.text);
  return "reason" in syntax ? [] : [...descendants(syntax)].filter(isFlag);
}

/** Where the `--prune` among some arguments is written. */
function pruneFlagIn(items: readonly Item[]): ts.Node | undefined {
  for (const { value, node } of stringsIn(items.map((item) => item.value))) if (PRUNE_WORD.test(value)) return node;
  return undefined;
}

/** A function named kubectl whose file mentions a list may add one to what it is given. */
function asWrapped(command: Command, source: ts.Node): Command {
  if (!fileOf(source).mentions(ANY_LIST_FLAG)) return command;
  const added = { text: unknownList("what kubectl() may add") };
  return command.map((line) => (line.some(({ text }) => isListFlag(text)) ? line : [...line, added]));
}

/** A call may be seen with real and with unknown arguments, and at more than one depth. Only the most resolved candidates count. */
function mostResolved(candidates: readonly Candidate[]): PruneSite[] {
  const rankOf = ({ site, isShallow }: Candidate) =>
    site.opaque && site.list.state === "absent" ? 0 : isShallow ? 1 : 2;
  const best = new Map<ts.Node, number>();
  for (const candidate of candidates)
    best.set(candidate.node, Math.max(best.get(candidate.node) ?? 0, rankOf(candidate)));
  return candidates.filter((candidate) => rankOf(candidate) === best.get(candidate.node)).map(({ site }) => site);
}

/** A list of arguments with `--prune` and kinds, whose command is out of sight. A mere list of flags names no kinds. */
function sliceSite(scan: Scan, list: List, flag: ts.Node): PruneSite | undefined {
  const lines = linesOf(list.items, list.born);
  const kinds = lines.flatMap((line) => parseArguments(line).flags.filter(({ name }) => isListFlag(name)));
  if (!kinds.every(({ value = "-" }) => !isKnown(value) || !value.startsWith("-"))) return undefined;
  return commandSite(scan, { at: locateWhole(flag), lines, slice: true });
}
