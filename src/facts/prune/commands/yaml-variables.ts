// The variables that YAML gives its commands, and the references that a runner replaces before any shell sees them.
import { fillHoles, HOLE, unknown, unknownList } from "../../../lang/shell/unknown.js";
import { overridable, scalar, type Values } from "../../../lang/shell/values.js";
import { entriesAt, nodeAt, itemsAt, textAt, type YamlMap } from "../../../lang/yaml/index.js";
import { lineOf, type Budget, type SourceFile } from "../../../model/index.js";

export interface Scope {
  readonly file: SourceFile;
  readonly environment: ReadonlyMap<string, Values>;
}

const FIXED_KEYS = ["env", "environment"];
/** Whoever starts the pipeline or the task may replace these. */
const DEFAULT_KEYS = ["variables", "vars", "substitutions"];

/** Tekton's `$(params.x)`, GitLab's `$[[ inputs.x ]]`, Cloud Build's `$$`, and what templates.ts made a hole of. */
const RUNNER_REFERENCE = new RegExp(
  String.raw`\$\((?:params|inputs|workspaces|context|tasks|results)[.[][^()\s]*\)|\$\[\[[^\]\n]*\]\]|\$(?=\$[{(A-Za-z_])|${HOLE}`,
  "g",
);
/** `${{ env.NAME }}` in a workflow, `{{.NAME}}` in a Taskfile. */
const NAMED_VARIABLE = /^(?:\$\{\{ *env|\{\{ *)\.(\w+) *\}\}$/;

export function withVariablesOf(node: YamlMap, outer: Scope, budget: Budget): Scope {
  const keys = [...FIXED_KEYS, ...DEFAULT_KEYS].filter((key) => node.entries.has(key));
  if (keys.length === 0) return outer;
  budget.spend(outer.environment.size);
  const environment = new Map(outer.environment);
  const scope = { file: outer.file, environment };
  for (const key of keys.reverse()) {
    // A block that is written elsewhere may replace any variable.
    if (nodeAt(node, key)?.kind === "unknown") environment.clear();
    const listed = itemsAt(node, key).map((item) => [textAt(item, "name") ?? "", item] as const);
    const keyed = [...entriesAt(node, key)].map(([name, { value }]) => [name, value] as const);
    for (const [name, value] of [...listed, ...keyed]) {
      const written = textAt(value) ?? textAt(value, "value");
      if (written === undefined || isSetByEarlierStep(name, outer.file)) {
        environment.delete(name);
        continue;
      }
      const text = substituted(written, scope).text.replace(/\$[{(]?(\w+)[})]?/g, (reference, other: string) => {
        const known = environment.get(other)?.[0]?.[0] ?? unknown(reference);
        budget.spendOnText(known.length);
        return known;
      });
      budget.spendOnText(text.length);
      environment.set(name, DEFAULT_KEYS.includes(key) ? overridable(`$${name}`, scalar(text)) : scalar(text));
    }
  }
  return scope;
}

function isSetByEarlierStep(name: string, file: SourceFile): boolean {
  return file.mentions("GITHUB_ENV") && (file.text.includes(`${name}=`) || file.text.includes(`${name}<<`));
}

/** A text with the runner's references replaced, and for an offset into it, the offset in the original. */
export function substituted(original: string, { environment }: Scope) {
  const starts = [0];
  const shifts = [0];
  const text = original.replace(RUNNER_REFERENCE, (reference, offset: number) => {
    const value = reference.startsWith("$")
      ? holeFor(reference)
      : fillHoles(reference, (name) =>
          environment.get(NAMED_VARIABLE.exec(name)?.[1] ?? "")?.[0]?.[0]?.slice(0, 10_000),
        );
    const shift = (shifts.at(-1) ?? 0) + value.length - reference.length;
    starts.push(offset + reference.length + shift);
    shifts.push(shift);
    return value;
  });
  return { text, originOf: (offset: number) => offset - (shifts[lineOf(starts, offset) - 1] ?? 0) };
}

function holeFor(reference: string): string {
  if (reference === "$") return "";
  return reference.includes("[*]") ? unknownList(reference) : unknown(reference);
}
