import { countNewlines, isYamlOrJson, type Problem, type Scan } from "../../model/index.js";
import { parseYaml, parseYamlFile, type ParsedYaml, type YamlNode } from "../yaml/index.js";
import { pathIn } from "./chart.js";
import type { Render } from "./render.js";
import { type TracedText } from "./traced-text.js";

/** A few lines of template can print more than we can parse. All renders of a chart share this many characters. */
const BASE_CHARACTERS = 2_000_000;
/** And this many more for each byte of the chart, which lets every render print all of it anew. */
const CHARACTERS_PER_BYTE = 40;
/** Output this small is always read, so that a greedy template hides nothing in another. */
const SMALL_OUTPUT = 20_000;
const MAX_DOCUMENTS = 5000;

export interface RenderedDocument {
  /** The template or CRD file that gave it. Its nodes may lie in others. */
  readonly path: string;
  readonly node: YamlNode;
  /** It, or a line of it, is there or missing only by assumption. */
  readonly uncertain: boolean;
}

export interface RenderedYaml {
  readonly documents: RenderedDocument[];
  readonly problems: (Problem & { readonly path: string })[];
}

/** Parses the renders of one chart. Most of their documents are the same, and are parsed once. */
export class DocumentReader {
  readonly #parsed = new Map<string, Map<string, ParsedYaml>>();
  readonly #counted = new Set<string>();
  #charactersLeft = BASE_CHARACTERS;

  constructor(private readonly scan: Scan) {}

  /** The output of the templates, and the files in crds/, which Helm installs as they are. */
  read({ outputs, instances }: Render): RenderedYaml {
    const result: RenderedYaml = { documents: [], problems: [] };
    for (const { chart } of instances) {
      for (const name of chart.files) this.#readFile(pathIn(chart.folder, name), name, result);
    }
    for (const { path, text } of outputs) this.#readOutput(path, text, result);
    return result;
  }

  #readFile(path: string, name: string, { documents, problems }: RenderedYaml): void {
    const file = this.scan.tree.files.get(path);
    if (!file || !(isYamlOrJson(name) || name.endsWith(".tpl"))) return;
    if (!this.#counted.has(path)) this.#charactersLeft += CHARACTERS_PER_BYTE * file.text.length;
    this.#counted.add(path);

    if (!name.startsWith("crds/") || name.endsWith(".tpl")) return;
    const parsed = parseYamlFile(file);
    for (const node of parsed.documents) documents.push({ path, node, uncertain: false });
    problems.push(...(file.problem ? [{ ...file.problem, path }] : parsed.problems));
  }

  #readOutput(path: string, output: TracedText, { documents, problems }: RenderedYaml): void {
    const known = this.#parsed.get(path) ?? new Map<string, ParsedYaml>();
    this.#parsed.set(path, known);
    const parts = documentsIn(output.text);
    const size = parts.reduce((sum, { body }) => sum + (known.has(body) ? 0 : body.length), 0);
    if (parts.length > MAX_DOCUMENTS || size > Math.max(SMALL_OUTPUT, this.#charactersLeft)) {
      problems.push({ path, pastLimit: true, reason: "renders more text than the limit allows" });
      return;
    }
    this.#charactersLeft -= size;

    for (const { body, first, last } of parts) {
      const parsed = known.get(body) ?? parseYaml(body, (line) => output.origin(first + line - 1) ?? { path, line: 1 });
      known.set(body, parsed);
      const uncertain = output.isUncertain([first, last]);
      for (const node of parsed.documents) documents.push({ path, node, uncertain });
      for (const problem of parsed.problems)
        problems.push({ ...problem, reason: `renders text that ${problem.reason}` });
    }
  }
}

/** Helm cuts at any line that starts with three dashes, and trims each part. Lines count from 0. */
function documentsIn(text: string): { body: string; first: number; last: number }[] {
  let line = 0;
  return text.split(/^---/m, MAX_DOCUMENTS + 1).map((part) => {
    const body = part.trimStart();
    const first = line + countNewlines(part, part.length - body.length);
    line += countNewlines(part);
    return { body, first, last: first + countNewlines(body.trimEnd()) };
  });
}
