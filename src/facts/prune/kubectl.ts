// kubectl's command line: which programs are kubectl, and what each word is to it.
import { holdsUnknownList, isKnown, isOverride, knownPrefix, displayText, unknown } from "../../lang/shell/unknown.js";
import { programIndex, programName } from "../../lang/shell/wrappers.js";
import type { Location } from "../../model/index.js";

export interface Argument {
  /** May hold holes: see `unknown` and `unknownList` in src/lang/shell/unknown.ts. */
  readonly text: string;
  /** It is passed on some runs only. */
  readonly conditional?: boolean;
  /** Conditional arguments that share this are passed on the same runs. */
  readonly branch?: object;
  /** Where it is written, if that is not on the command's own lines. */
  readonly at?: Location;
}

export interface Flag {
  /** The long name, with its dashes. kubectl reads an underscore in it as a dash. */
  readonly name: string;
  /** The whole argument that gives the flag. */
  readonly text: string;
  readonly value?: string;
  readonly conditional: boolean;
  readonly branch?: object;
  readonly at?: Location;
  readonly valueAt?: Location;
}

export interface CommandLine {
  /** The words that are no flag, from the verb on. */
  readonly operands: readonly string[];
  readonly flags: readonly Flag[];
  /** The unresolved words that may be flags. */
  readonly opaque: readonly string[];
}

export const PRUNE_FLAG = "--prune";
const LIST_FLAG = "--prune-allowlist";
export const OLD_LIST_FLAG = "--prune-whitelist";
/** Finds any spelling of either list flag in source text. */
export const ANY_LIST_FLAG = /--prune[-_](allow|white)list/;

const SHORT_NAMES = new Map(
  Object.entries({ f: "filename", k: "kustomize", l: "selector", n: "namespace", o: "output", s: "server", v: "v" }),
);

/** The flags of `kubectl apply` and `diff`, and the global ones, that take the next word as their value. */
const TAKES_VALUE = new Set([
  ...SHORT_NAMES.values(),
  ...`applyset as as-group as-uid as-user-extra cache-dir certificate-authority client-certificate client-key cluster
    concurrency config context field-manager grace-period kubeconfig kuberc log-dir log-file log-flush-frequency loglevel
    password profile profile-output prune-allowlist prune-whitelist request-timeout subresource template timeout
    tls-server-name token user username vmodule`.split(/\s+/),
]);

const PROGRAM = /^(oc|(microk8s\.)?kubectl([-_.]?(v?\d[\d.]*|\$.*))?)$/;
const VARIABLE = /kubectl(_?(bin|binary|cmd|command|path|exe|cli|tool))?\b|^\$[{(]?OC(_BIN)?\b/i;
/** Programs that bundle kubectl as a subcommand. */
const BUNDLES = /^(microk8s|minikube|k3s|k0s|rancher)$/;
/** Programs that only show or search the words that they are given. */
const TEXT_TOOLS = /^(echo|printf|e?grep|rg|sed|awk|cat|test|\[|:|true|(log|print|info|warn|error|debug|die|usage).*)$/;

/** Tokens that only a build step would write, and that it replaces before the command runs. */
const PLACEHOLDER = /@[A-Z][A-Z\d_]*@|__[A-Z][A-Z\d_]{0,60}__/g;

export function isListFlag(word: string): boolean {
  return [LIST_FLAG, OLD_LIST_FLAG].includes(`--${splitFlag(word)?.name}`);
}

export function isKubectl(program: string): boolean {
  const name = programName(program);
  return PROGRAM.test(displayText(name)) || (!isKnown(name) && VARIABLE.test(displayText(name)));
}

/** Whether source text runs `apply` through a variable named like `KUBECTL`, whatever that holds. */
export function appliesThroughVariable(source: string): boolean {
  const programs = source.matchAll(/(\$[({]?\w+[)}]?)"?(?: +-\S+(?: +[^-\s]\S*)?){0,8} +apply\s/g);
  return [...programs].some(([, variable = ""]) => VARIABLE.test(variable));
}

/** Whether an image's name says that its entrypoint is kubectl. */
export function isKubectlImage(image: string): boolean {
  const [name = ""] = programName(image).split(/[:@]/, 1);
  return /(^|[-_])kubectl$/.test(name) || (!isKnown(name) && /kubectl/i.test(displayText(name)));
}

/** The arguments that kubectl gets from a command line, or undefined if the command is not kubectl. */
export function kubectlArguments(line: readonly Argument[], namedKubectl = false): readonly Argument[] | undefined {
  const words = line.map((word) => word.text);
  const start = programIndex(words);
  const program = words[start] ?? "";
  if (isKubectl(program)) return [...line.slice(start + 1), ...addedByXargs(words, start)];

  const bundled = BUNDLES.test(programName(program)) ? words.indexOf("kubectl", start) : -1;
  if (bundled !== -1) return line.slice(bundled + 1).filter((word) => word.text !== "--");
  const isContainerRun = /^(docker|podman)$/.test(programName(program)) && words[start + 1] === "run";
  const image = isContainerRun ? words.findLastIndex(isKubectlImage) : -1;
  if (image !== -1) return line.slice(image + 1);

  const verb = words.findIndex((word) => word === "apply" || word === "diff");
  if (verb === -1 || TEXT_TOOLS.test(programName(program))) return undefined;
  if (!namedKubectl && !words.some(isListFlag)) {
    // A program that we don't know, such as ssh, may run the command that it is given, change it or expect it to fail.
    const inner = words.slice(0, verb).findIndex(isKubectl);
    const added = { text: unknown(`the wrapper ${displayText(programName(program))}`) };
    return inner === -1 ? undefined : [...line.slice(inner + 1), added];
  }
  // No other program has these flags, so whatever this one is, it hands them to kubectl.
  const mayBeFlag = ({ text }: Argument, index: number) =>
    index > start && !isKnown(text) && !words[index - 1]?.startsWith("-");
  return [...line.slice(0, verb).filter(mayBeFlag), ...line.slice(verb)];
}

/** Unless it is told where to put them, xargs appends its input's words. After `-f` they are taken for its value. */
function addedByXargs(words: readonly string[], start: number): Argument[] {
  const wrappers = words.slice(0, start);
  if (!wrappers.includes("xargs") || wrappers.some((word) => /^(-[IiJ]|--replace)/.test(word))) return [];
  return [{ text: unknown("the input of xargs") }];
}

export function parseArguments(args: readonly Argument[]): CommandLine {
  const operands: string[] = [];
  const flags: Flag[] = [];
  const opaque: string[] = [];
  const remaining = args.map((word) => ({ ...word, text: word.text.replace(PLACEHOLDER, unknown) })).values();
  for (const { text, conditional = false, branch, at } of remaining) {
    if (isOverride(text)) continue;
    if (/^-R[a-z]/.test(text)) flags.push({ name: "--recursive", text, conditional });
    const flag = splitFlag(text);
    const next = flag && flag.value === undefined && TAKES_VALUE.has(flag.name) ? remaining.next().value : undefined;
    const value = flag?.value ?? next?.text;
    if (flag)
      flags.push({ name: `--${flag.name}`, text, value, conditional, branch, at, valueAt: (next ?? { at }).at });
    else if (isKnown(text) || /^[^-]/.test(knownPrefix(text))) operands.push(text);
    else opaque.push(text);
    // A list gives the flag its first word only.
    if (next && holdsUnknownList(next.text)) opaque.push(next.text);
  }
  return { operands, flags, opaque };
}

function splitFlag(word: string): { name: string; value?: string } | undefined {
  const long = /^--([\w-]+)(?:=(.*))?$/s.exec(word);
  if (long) return { name: (long[1] ?? "").replaceAll("_", "-"), value: long[2] };
  // -R takes no value, so it may lead a cluster such as -Rf.
  const [, letter, equals, value] = /^-R?([a-zA-Z])(=?)(.*)$/s.exec(word) ?? [];
  if (letter === undefined) return undefined;
  const name = letter === "R" ? "recursive" : (SHORT_NAMES.get(letter) ?? letter);
  return { name, value: equals || value ? value : undefined };
}
