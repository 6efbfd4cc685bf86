// Reads a Dockerfile, and gives the commands that building and starting its stages run.
import { folderOf, type Budget, type SourceFile } from "../../model/index.js";
import { execForm, snippetAt, type Script, type Snippet } from "../shell/snippet.js";
import { unknown } from "../shell/unknown.js";
import { overridable, scalar, type Values } from "../shell/values.js";

export interface BuildStage {
  /** The image that it, or the earlier stage that it builds on, starts from. */
  readonly image: string;
  readonly runs: Script[];
  readonly environment: Map<string, Values>;
  /** As words. The shell form is `sh -c` and its text. */
  entrypoint?: readonly Snippet[];
  command?: readonly Snippet[];
  /** A later stage builds on it, and is the one that gets started. */
  isBase?: boolean;
}

interface Instruction extends Snippet {
  readonly keyword: string;
  readonly heredoc?: Snippet;
}

export function dockerStages(file: SourceFile, budget: Budget): BuildStage[] {
  const stages: BuildStage[] = [];
  const named = new Map<string, BuildStage>();
  for (const instruction of instructionsOf(file)) {
    const { keyword, text } = instruction;
    const stage = stages.at(-1);
    budget.spend(stage?.environment.size);
    if (keyword === "FROM") {
      const [image = "", , name = ""] = text.trim().split(/\s+/);
      const parent = named.get(image);
      const next = { image, ...parent, runs: [], environment: new Map(parent?.environment), isBase: false };
      if (parent) parent.isBase = true;
      stages.push(next);
      named.set(name, next);
    } else if (!stage) continue;
    else if (keyword === "RUN") {
      const script = instruction.heredoc ?? execForm(file.path, wordsOf(instruction));
      stage.runs.push({ ...script, environment: new Map(stage.environment), folders: [folderOf(file.path), ""] });
    } else if (keyword === "ENTRYPOINT") stage.entrypoint = wordsOf(instruction);
    else if (keyword === "CMD") stage.command = wordsOf(instruction);
    else if (keyword === "ENV" || keyword === "ARG") declare(text, stage.environment, budget);
  }
  return stages;
}

function* instructionsOf(file: SourceFile): Iterable<Instruction> {
  const lines = file.text.split("\n");
  for (let index = 0; index < lines.length; index++) {
    const [head, keyword] = /^\s*([A-Za-z]+)\s+(?:--\S+\s+)*/.exec(lines[index] ?? "") ?? [];
    if (head === undefined || keyword === undefined) continue;
    const line = index + 1;
    const parts = [lines[index]?.slice(head.length).trimEnd() ?? ""];
    while (parts.at(-1)?.endsWith("\\") && index + 1 < lines.length) {
      const next = lines[++index]?.trimEnd() ?? "";
      // A comment or a blank line does not end an instruction.
      parts.push(/^\s*(#|$)/.test(next) ? "\\" : next);
    }
    const [opener = "", marker] = /<<-?["']?([A-Za-z_]\w*)["']?/.exec(parts.at(-1) ?? "") ?? [];
    const bodyStart = parts.length;
    while (marker && index + 1 < lines.length && parts.at(-1)?.trim() !== marker) parts.push(lines[++index] ?? "");

    const at = { path: file.path, line, endLine: index + 1, statementLine: line };
    const isScript = marker !== undefined && parts[0] === opener;
    const heredoc = isScript ? snippetAt(parts.slice(bodyStart, -1).join("\n"), { ...at, line: line + 1 }) : undefined;
    yield { ...snippetAt(parts.join("\n"), at), keyword: keyword.toUpperCase(), heredoc };
  }
}

function wordsOf(instruction: Snippet): Snippet[] {
  const at = (offset: number) => ({ path: instruction.path, line: instruction.lineAt(offset) });
  const items = jsonList(instruction.text.replaceAll("\\\n", ""));
  if (!items) return [snippetAt("sh", at(0)), snippetAt("-c", at(0)), instruction];
  const offsets = [...instruction.text.matchAll(/"(?:[^"\\]|\\.)*"/gs)].map(({ index }) => index);
  return items.map((item, index) => snippetAt(item, at(offsets[index] ?? 0)));
}

function jsonList(text: string): string[] | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return Array.isArray(value) && value.every((item) => typeof item === "string") ? value : undefined;
  } catch {
    return undefined;
  }
}

/** `NAME=value …`, or the older `NAME value`. Either may be replaced when the image is built or run. */
function declare(text: string, environment: Map<string, Values>, budget: Budget): void {
  const line = text.replaceAll("\\\n", " ").replace(/^(\w+)\s+([^=\s].*)$/, '$1="$2"');
  for (const [, name = "", written = ""] of line.matchAll(/(?<!\S)(\w+)=((?:"[^"]*"|'[^']*'|[^\s"'])*)/g)) {
    const value = written
      .replace(/["']/g, "")
      .replace(/\$\{(\w+)\}|\$(\w+)|\$\{[^}]*\}/g, (reference, ...names: string[]) => {
        const known = environment.get(names[0] ?? names[1] ?? "")?.[0]?.[0] ?? unknown(reference);
        budget.spendOnText(known.length);
        return known;
      });
    environment.set(name, overridable(`$${name}`, scalar(value)));
  }
}
