// Reads the manifests that a command applies, to tell which kinds its allowlist needs.
import { build, kustomizationIn } from "../../lang/kustomize/index.js";
import type { PipelineStage } from "../../lang/shell/command.js";
import { treePaths } from "../../lang/shell/paths.js";
import { isKnown, isOverride, displayText, replaceHoles } from "../../lang/shell/unknown.js";
import { programName } from "../../lang/shell/wrappers.js";
import {
  idOf,
  objectsIn,
  parseManifestFile,
  parseYaml,
  type ParsedYaml,
  type YamlNode,
} from "../../lang/yaml/index.js";
import { isYamlOrJson, UNKNOWN, type Scan } from "../../model/index.js";
import { isKubectl, type CommandLine } from "./kubectl.js";

/** What decides where a command's manifests come from, besides its flags. */
export interface CommandInputs {
  /** The folders of the tree that it may run in. */
  readonly folders: readonly string[];
  /** The stages of the pipeline, the command's own last. */
  readonly pipeline: readonly PipelineStage[];
}

/** Undefined wherever something can't be read: a list that misses a kind would stop cleaning it up. */
type Objects = readonly YamlNode[] | undefined;

/** Filters that scripts use to fill in values. They leave kinds alone. */
const FILTERS = /^(sed|envsubst|tee)$/;

export function appliedKinds(scan: Scan, runs: readonly CommandLine[], inputs: CommandInputs): string[] | undefined {
  const flags = runs.flatMap((run) => run.flags);
  const isRecursive = flags.some(({ name, value }) => name === "--recursive" && value !== "false");
  const valuesOf = (flag: string) =>
    [...new Set(flags.filter(({ name }) => name === flag).flatMap(({ value = "" }) => value.split(",")))].filter(
      (value) => !isOverride(value),
    );
  const objects = concatIfComplete([
    ...valuesOf("--kustomize").map((word) => builtObjects(scan, word, inputs)),
    ...valuesOf("--filename").map((word) =>
      word === "-" ? pipedObjects(scan, inputs) : readObjects(scan, word, inputs, isRecursive),
    ),
  ]);
  const kinds = objects?.map(idOf).map(({ group, version, kind }) => `${group || "core"}/${version}/${kind}`);
  return kinds?.every((entry) => /^[a-z\d.-]+\/v[a-z\d]+\/\w+$/.test(entry)) ? [...new Set(kinds)].sort() : undefined;
}

function concatIfComplete(parts: readonly Objects[]): Objects {
  return parts.length > 0 && parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

/** The one thing in the tree that a word names. Undefined if it exists below more than one of the folders. */
function uniquePathOf({ tree }: Scan, word: string, { folders }: CommandInputs): string | undefined {
  const paths = treePaths(word, folders).filter((path) => tree.files.has(path) || tree.isFolder(path));
  return paths.length === 1 ? paths[0] : undefined;
}

function builtObjects(scan: Scan, word: string, inputs: CommandInputs): Objects {
  const kustomization = kustomizationIn(scan.tree, uniquePathOf(scan, word, inputs));
  const result = kustomization && build(scan, kustomization);
  return result?.gaps.length === 0 ? result.objects.map(({ node }) => node) : undefined;
}

function readObjects(scan: Scan, word: string, inputs: CommandInputs, isRecursive = false): Objects {
  const { tree } = scan;
  const path = uniquePathOf(scan, word, inputs);
  if (path === undefined) return undefined;
  const below = () => [...tree.files.keys()].filter((other) => path === "" || other.startsWith(`${path}/`));
  const paths = tree.isFolder(path) ? (isRecursive ? below() : tree.list(path)).filter(isYamlOrJson) : [path];
  const files = paths.map((each) => tree.files.get(each));
  return concatIfComplete(
    files.map((file) => (file && !file.problem ? objectsOf(parseManifestFile(file)) : undefined)),
  );
}

function objectsOf({ documents, problems }: ParsedYaml): Objects {
  return problems.length === 0 ? objectsIn(documents) : undefined;
}

/** What reaches the last stage of a pipeline on its standard input. */
function pipedObjects(scan: Scan, inputs: CommandInputs): Objects {
  const { inputText, inputFile } = inputs.pipeline.at(-1) ?? {};
  if (inputText) return objectsOf(parseYaml(replaceHoles(inputText.text, UNKNOWN), inputText.path));
  if (inputFile !== undefined) return readObjects(scan, inputFile, inputs);

  const earlier = { ...inputs, pipeline: inputs.pipeline.slice(0, -1) };
  const lines =
    earlier.pipeline.at(-1)?.lines.filter((words) => words.slice(1).every((word) => !isOverride(word))) ?? [];
  // Where a variable only chooses the program's path, every line does the same.
  const named = lines.filter(([program = ""]) => isKnown(programName(program)));
  return concatIfComplete((named.length > 0 ? named : lines).map((words) => printedBy(scan, words, earlier)));
}

function printedBy(scan: Scan, [program = "", ...args]: readonly string[], inputs: CommandInputs): Objects {
  const name = programName(program);
  const operands = args.filter((word) => !word.startsWith("-"));
  const isBuild =
    operands[0] === (isKubectl(program) ? "kustomize" : /kustomize/i.test(displayText(name)) ? "build" : undefined);
  if (operands[0] !== undefined && isBuild) return builtObjects(scan, operands[1] ?? ".", inputs);
  if (name === "cat" && operands.length > 0)
    return concatIfComplete(operands.map((word) => readObjects(scan, word, inputs)));
  const file =
    name === "sed" ? operands.find((word) => isYamlOrJson(word) && uniquePathOf(scan, word, inputs)) : undefined;
  if (file !== undefined) return readObjects(scan, file, inputs);
  return name === "cat" || FILTERS.test(name) ? pipedObjects(scan, inputs) : undefined;
}
