// The commands in YAML and JSON: CI steps, tasks, package scripts and containers, recognised by their keys.
import { execForm, joined, type Script, type Snippet } from "../../../lang/shell/snippet.js";
import { unknown, unknownList, UNSEEN_LINES } from "../../../lang/shell/unknown.js";
import { hasShellShebang, isShell, programName } from "../../../lang/shell/wrappers.js";
import { entriesAt, nodeAt, idOf, itemsAt, skipProblems, textAt } from "../../../lang/yaml/index.js";
import type { YamlMap, YamlNode } from "../../../lang/yaml/index.js";
import { folderOf, resolvePath, UNKNOWN, type Budget, type Scan, type SourceFile } from "../../../model/index.js";
import { isKubectl, isKubectlImage, PRUNE_FLAG } from "../kubectl.js";
import { isPatch, isPatchedWith } from "../resources/patches.js";
import type { ScriptVariants } from "../shell-sites.js";
import { parseRenderings, type RenderedYaml } from "../templated-yaml.js";
import { substituted, withVariablesOf, type Scope } from "./yaml-variables.js";

/** Keys whose text, or list of texts, a shell runs. */
const SCRIPT_KEY =
  /^(run|(before_|after_)?script|inlineScript|commands?|cmds?|defer|bash|sh|(ansible\.builtin\.)(shell|command)|shell|entrypoint|(before|after)_(install|deploy|success))$/;
/** Keys under which text only describes a command, or is an example of one. */
const PROSE_KEY = /^(annotations|openAPIV3Schema|examples?|description)$/;

interface Context extends Scope {
  readonly rendered: RenderedYaml;
  readonly path: string;
  readonly folders: readonly string[];
  readonly budget: Budget;
  /** A kustomize patch of the object holds a list flag. */
  readonly isPatched: boolean;
}

export function* yamlScripts(scan: Scan, file: SourceFile, budget: Budget): Iterable<ScriptVariants> {
  const { path } = file;
  const all = parseRenderings(file, PRUNE_FLAG);
  if (file.mentions("apply")) skipProblems(scan, all[0]?.problems ?? []);
  const folders = /(^|\/)(package\.json|taskfile[^/]*)$/i.test(path) ? [folderOf(path)] : [""];
  yield all.map((rendered) => {
    const context = { rendered, path, folders, budget, file, environment: new Map() };
    return rendered.documents.flatMap((document) => {
      const isPatched =
        nodeAt(document, "kind") !== undefined &&
        !isPatch(scan, path) &&
        ["--prune-", "--prune_"].some((flag) => isPatchedWith(scan, idOf(document), flag));
      return [...scriptsUnder(document, { ...context, isPatched })];
    });
  });
}

function* scriptsUnder(node: YamlNode, outer: Context): Iterable<Script> {
  outer.budget.spend();
  if (node.kind === "list") for (const item of node.items) yield* scriptsUnder(item, outer);
  if (node.kind !== "map") return;

  const context = { ...outer, ...withVariablesOf(node, outer, outer.budget), folders: foldersOf(node, outer) };
  const { environment, folders } = context;
  const started = containerCommand(node, context);
  const scripts = started ? [started] : stepScripts(node, context);
  for (const script of scripts) yield { statementLine: node.line, ...script, environment, folders };

  for (const [key, { value }] of node.entries) {
    if (value.kind === "scalar" && isScriptFile(key, value.text)) yield { ...snippetOf(value, context), folders: [] };
    else if (!PROSE_KEY.test(key)) yield* scriptsUnder(value, context);
  }
}

/** A ConfigMap's script. */
function isScriptFile(key: string, text: string): boolean {
  return !SCRIPT_KEY.test(key) && key !== "source" && (key.endsWith(".sh") || hasShellShebang(text));
}

function foldersOf(node: YamlMap, { folders }: Context): readonly string[] {
  const folder =
    textAt(node, "working-directory") ?? textAt(node, "defaults", "run", "working-directory") ?? textAt(node, "dir");
  if (folder !== undefined) return [resolvePath(nodeAt(node, "dir") ? (folders[0] ?? "") : "", folder) ?? []].flat();
  // A pod's files are not the repository's.
  return nodeAt(node, "containers") ? [] : folders;
}

function stepScripts(node: YamlMap, context: Context): Script[] {
  const interpreter = nodeAt(node, "run") ? textAt(node, "shell")?.split(" ")[0] : undefined;
  if (interpreter !== undefined && /^(python|node|pwsh|powershell|cmd)/.test(interpreter)) return [];

  const scripts: Script[] = [];
  const keys = [...node.entries.keys()].filter((key) => SCRIPT_KEY.test(key));
  // GitLab runs `before_script` and `script` in one shell.
  const shared = ["before_script", "script"].filter((key) => keys.includes(key));
  for (const group of [shared, ...keys.filter((key) => !shared.includes(key)).map((key) => [key])]) {
    const texts = group.flatMap((key) => textsOf(nodeAt(node, key)));
    const snippets = texts.map((node) => ({
      ...snippetOf(node, context),
      ...(node.kind === "unknown" && { text: UNSEEN_LINES }),
    }));
    const [first] = snippets;
    if (first && (!first.text.startsWith("#!") || hasShellShebang(first.text)))
      scripts.push(joined(context.path, snippets, "\n"));
  }
  const named = /(^|\/)package\.json$/.test(context.path) ? [...entriesAt(node, "scripts").values()] : [];
  return [...scripts, ...named.map(({ value }) => ({ ...snippetOf(value, context), statementLine: value.line }))];
}

function textsOf(node: YamlNode | undefined): YamlNode[] {
  return node?.kind === "list" ? node.items.flatMap(textsOf) : node && node.kind !== "map" ? [node] : [];
}

/** What a container, a build step or an action is started with. */
function containerCommand(node: YamlMap, context: Context): Script | undefined {
  const { path } = context;
  const text = (value: string): Snippet => ({ path, text: value, lineAt: () => words[0]?.lineAt(0) ?? node.line });
  const settings = nodeAt(node, "uses") ? nodeAt(node, "with") : node;
  const [entrypoint, command, args] = ["entrypoint", "command", "args"].map((key) => nodeAt(settings, key));
  const image = textAt(node, "image") ?? textAt(node, "uses") ?? textAt(node, "name") ?? "";
  const given = [entrypoint, command, args].filter((part) => part !== undefined);
  const words = given
    .flatMap((part) => (part.kind === "scalar" ? part : itemsAt(part)))
    .map((item) => wordOf(item, context));
  const program = words[0]?.text;
  if (program === undefined) return undefined;

  const source = nodeAt(node, "source");
  if (source?.kind === "scalar") return isShell(program) ? snippetOf(source, context) : undefined;
  const isOnlyArguments = !entrypoint && isKubectlImage(image) && /^(-|(apply|diff)\b)/.test(program);
  // As one string, arguments are split as a shell would.
  if (given.at(-1)?.kind === "scalar" && !(entrypoint && words.some((word) => word.text === "-c"))) {
    const isAction = settings !== node;
    return isOnlyArguments || isAction
      ? joined(path, isOnlyArguments ? [text("kubectl"), ...words] : words, " ")
      : undefined;
  }
  // Some CI systems call a list of shell lines `command`.
  if (!args && /\s/.test(program)) return undefined;

  if (!args && node.entries.has(UNKNOWN)) words.push(text(unknownList("a template action")));
  if (context.isPatched) words.push(text(unknownList("what a kustomize patch adds")));
  if (isOnlyArguments) return execForm(path, [text("kubectl"), ...words]);
  if (entrypoint || command || isKubectl(program) || isShell(programName(program))) return execForm(path, words);
  if (/^-[a-z]*c[a-z]*$/.test(program)) return execForm(path, [text("sh"), ...words]);
  return execForm(path, [text(unknown("the image's entrypoint")), ...words]);
}

function wordOf(node: YamlNode, context: Context): Snippet {
  const snippet = snippetOf(node, context);
  // The kubelet, not a shell, replaces `$(NAME)`, and Cloud Build replaces `${_NAME}`.
  const text = snippet.text.replace(/\$\(([A-Z_][A-Z\d_]*)\)|^\$\{?(\w+)\}?$/g, (reference, ...names: string[]) => {
    const values = context.environment.get(names[0] ?? names[1] ?? "");
    return values?.[0]?.[0] ?? unknown(reference);
  });
  return { ...snippet, text: /\s/.test(text) ? text : text.replace(/\$(\{[^}]*\}|\w+|\([^)]*\))/g, unknown) };
}

function snippetOf(node: YamlNode, context: Context): Snippet {
  const { path, rendered } = context;
  if (node.kind !== "scalar") return { path, text: unknownList("a template action"), lineAt: () => node.line };
  const lineAt = rendered.linesOf(node);
  const { text, originOf } = substituted(node.text, context);
  context.budget.spendOnText(text.length);
  return { path, text, lineAt: (offset) => lineAt(originOf(offset)) };
}
