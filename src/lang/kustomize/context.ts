import { lineStarts, resolvePath } from "../../model/index.js";
import type { Budget, Location, Scan } from "../../model/index.js";
import { locationOf, parseManifestFile, parseYaml, sourceLines, textAt } from "../yaml/index.js";
import type { ParsedYaml, YamlNode } from "../yaml/index.js";
import { spendOnValue } from "./limits.js";

const STEPS_PER_GAP = 500;

/** A way in which our objects may fall short of what kustomize would build. */
export interface Gap {
  /** Objects may be missing, or the fields of those that are there may differ. */
  readonly mayHide: "object" | "field";
  readonly at: Location;
  /** Completes "This file …". */
  readonly reason: string;
  readonly pastLimit?: boolean;
}

/** Ends one patch or replacement, where kustomize would end the build. */
export class StepFailed extends Error {}

/** What the steps of one kustomization share. */
export class Context {
  constructor(
    readonly scan: Scan,
    readonly folder: string,
    readonly budget: Budget,
    readonly gaps: Set<Gap>,
  ) {}

  /** Whether an object that a step names but can't find may be among those that we lack. */
  get lacksObjects(): boolean {
    for (const { mayHide } of this.gaps) if (mayHide === "object") return true;
    return false;
  }

  gap(mayHide: Gap["mayHide"], at: Location, reason: string): void {
    this.budget.spend(STEPS_PER_GAP);
    this.gaps.add({ mayHide, at: locationOf(at), reason: `${reason} (line ${at.line})` });
  }

  inherit(gaps: ReadonlySet<Gap>): void {
    this.budget.spend(gaps.size);
    for (const gap of gaps) this.gaps.add(gap);
  }

  /** The result of a step, or undefined if it failed. */
  attempt<T>(what: string, at: Location, step: () => T): T | undefined {
    try {
      return step();
    } catch (error) {
      if (!(error instanceof StepFailed)) throw error;
      this.gap("field", at, `has a ${what} that fails: ${error.message}`);
      return undefined;
    }
  }

  /** The documents of the file that an entry names. */
  load(entry: YamlNode, mayHide: Gap["mayHide"]): readonly YamlNode[] {
    const name = textAt(entry) ?? "";
    const file = this.scan.tree.files.get(resolvePath(this.folder, name) ?? "");
    if (file?.problem) this.gaps.add({ mayHide, at: { path: file.path, line: 1 }, ...file.problem });
    else if (file) return this.documentsOf(parseManifestFile(file), mayHide);
    else this.missing(entry, mayHide);
    return [];
  }

  missing(entry: YamlNode, mayHide: Gap["mayHide"]): void {
    const name = textAt(entry) ?? "an entry";
    const why = isRemote(name) ? "remote and never fetched" : "no file or kustomization of the repository";
    this.gap(mayHide, entry, `lists ${name}, which is ${why}`);
  }

  /** The documents that a string of the kustomization holds. */
  inline(entry: YamlNode): readonly YamlNode[] {
    if (entry.kind !== "scalar") return [entry];
    const lines = lineStarts(entry.text).map(sourceLines(entry));
    const locate = (line: number) => ({ path: entry.path, line: lines[line - 1] ?? entry.line });
    spendOnValue(this.budget, entry.text.length);
    return this.documentsOf(parseYaml(entry.text, locate), "field");
  }

  /** For the fields that take either a file's name or its content. */
  loadOrInline(entry: YamlNode): readonly YamlNode[] {
    return /\n|: /.test(textAt(entry) ?? "") ? this.inline(entry) : this.load(entry, "field");
  }

  documentsOf({ documents, problems }: ParsedYaml, mayHide: Gap["mayHide"]): readonly YamlNode[] {
    const problem = problems.find(({ pastLimit }) => pastLimit) ?? problems[0];
    if (problem)
      this.gaps.add({ mayHide, at: locationOf(problem), reason: problem.reason, pastLimit: problem.pastLimit });
    this.budget.spend(documents.length);
    return documents;
  }
}

function isRemote(name: string): boolean {
  return /^([\w+:-]+:\/\/|git@|github\.com[/:])|[?&]ref=/.test(name);
}
