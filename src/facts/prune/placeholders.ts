// Words that the repository itself replaces before a command runs, with `sed`, in code or with a kustomization.
import { isGoSource } from "../../lang/go/paths.js";
import { build } from "../../lang/kustomize/index.js";
import { isKnown, unknown } from "../../lang/shell/unknown.js";
import { isSourceScript } from "../../lang/typescript/files.js";
import { objectsIn, parseManifestFile } from "../../lang/yaml/index.js";
import { fileNameOf, isYamlOrJson, nodeAt, perFile, perScan, remember, scalarsIn } from "../../model/index.js";
import type { Location, Scan, SourceFile, YamlNode } from "../../model/index.js";
import { rootsThatList } from "../installs/kustomize.js";
import { isListFlag, type CommandLine, type Flag } from "./kubectl.js";
import { scriptFilesWith } from "./script-files.js";

/** The pattern of `s/PATTERN/…/`, with any of the usual delimiters. */
const SUBSTITUTION = /(?<![\w/.-])s([/|#@,:;!~%+])((?:\\.|(?!\1).){1,200})\1/g;
/** `ALLOWLIST`, `<kind>` and `%KIND%` are no words that a command would keep. */
const PLACEHOLDER_SHAPE = /^[A-Z][A-Z\d_-]+$|^[<%[{@_].*[>%\]}@_]$/;
/** A shorter text, such as `v1`, is part of too many words. */
const MIN_PLACEHOLDER_LENGTH = 3;

/** Makes a list entry unknown if it holds a placeholder, and a stray operand opaque, since it may become any flag. */
export function withoutPlaceholders(scan: Scan, run: CommandLine, at: Location): CommandLine {
  const isReplaced = (word: string) => isKnown(word) && holdsPlaceholder(scan, word, at);
  const resolve = (flag: Flag): Flag => {
    const { name, text, value = "" } = flag;
    // The whole argument is tested where it holds the value, as `s/allowlist=.*/…/` would match it.
    return isListFlag(name) && isReplaced(text.includes("=") ? text : value)
      ? { ...flag, value: unknown(value) }
      : flag;
  };
  const replacedOperands = run.operands.slice(1).filter(isReplaced).map(unknown);
  return { ...run, flags: run.flags.map(resolve), opaque: [...run.opaque, ...replacedOperands] };
}

/** @param at The command or the object that holds the word. */
export function holdsPlaceholder(scan: Scan, word: string, at: Location): boolean {
  return (
    word !== "" &&
    (isReplacedBySed(scan, word, at) || isReplacedInCode(scan, word, at) || isReplacedByKustomize(scan, word, at))
  );
}

/** Text that looks like any other counts only in a script that names the file. */
function isReplacedBySed(scan: Scan, word: string, { path }: Location): boolean {
  return scriptsWithSed(scan).some((script) =>
    searchTextsOf(script).some(
      (text) => word.includes(text) && (PLACEHOLDER_SHAPE.test(text) || script.mentions(fileNameOf(path))),
    ),
  );
}

/** `strings.ReplaceAll(manifest, "KIND", kind)`, in another file than the word's own. */
function isReplacedInCode(scan: Scan, word: string, { path }: Location): boolean {
  const isCode = (other: string) => other !== path && (isGoSource(other) || isSourceScript(other));
  return word
    .split(/[=/]/)
    .filter((part) => PLACEHOLDER_SHAPE.test(part))
    .flatMap((placeholder) => scan.find(isCode, [`"${placeholder}"`, `'${placeholder}'`]))
    .some((file) => file.mentions(/replace/i));
}

const scriptsWithSed = perScan((scan) => scriptFilesWith(scan, ["sed ", "SED", "perl "]));

/** The literal text that starts each pattern which a script substitutes. */
const searchTextsOf = perFile(({ text }) =>
  text
    .split(/(?<!\\)\n/)
    .filter((line) => /\b(g?sed|SED|perl)\b/.test(line) && !/^\s*#/.test(line))
    .flatMap((line) => [...line.matchAll(SUBSTITUTION)])
    .map(([, , pattern = ""]) => literalPrefixOf(pattern))
    .filter((prefix) => prefix.length >= MIN_PLACEHOLDER_LENGTH),
);

function literalPrefixOf(pattern: string): string {
  const [prefix = ""] = /^(?:\\[^\w(){}<>]|[^\\.*[$^])*/.exec(pattern.replace(/^(\^|\\[b<])/, "")) ?? [];
  return prefix.replace(/\\(.)/g, "$1");
}

/** Whether every kustomization that installs the object takes the word, or a value that is part of it, out. */
function isReplacedByKustomize(scan: Scan, word: string, at: Location): boolean {
  const file = isYamlOrJson(at.path) ? scan.tree.files.get(at.path) : undefined;
  const roots = file ? rootsThatList(scan, file) : [];
  if (!file || roots.length === 0) return false;
  const source = objectsIn(parseManifestFile(file).documents).findLast(({ line }) => line <= at.line);
  const copies = roots
    .flatMap((root) => builtObjects(scan, root))
    .filter(({ path, line }) => path === source?.path && line === source.line);
  if (copies.length === 0) return false;

  const isPartOfWord = (text: string) => text.length >= MIN_PLACEHOLDER_LENGTH && word.includes(text);
  const copyTexts = copies.map(contentTextsOf);
  return contentTextsOf(source).some((text) => {
    const part = text.includes(word) ? word : text;
    return isPartOfWord(part) && copyTexts.every((texts) => !texts.some((kept) => kept.includes(part)));
  });
}

const builds = perScan(() => new Map<SourceFile, YamlNode[]>());

function builtObjects(scan: Scan, root: SourceFile): YamlNode[] {
  return remember(builds(scan), root, () => build(scan, root).objects.map(({ node }) => node));
}

function contentTextsOf(object: YamlNode | undefined): string[] {
  return ["spec", "data"].flatMap((field) => Array.from(scalarsIn(nodeAt(object, field)), ({ text }) => text));
}
