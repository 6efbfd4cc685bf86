import { lineStarts, PastLimit, perScan, resolvePath } from "../../model/index.js";
import type { Location, Scan } from "../../model/index.js";
import { locationOf, parseManifestFile, parseYaml, sourceLines, textAt } from "../yaml/index.js";
import type { ParsedYaml, YamlNode } from "../yaml/index.js";

/** Visits of a resource or a node, for one build. */
const MAX_STEPS = 2_000_000;
/** Once all builds of a tree have taken this many, each further one gets only enough for an ordinary overlay. */
const MAX_STEPS_OF_TREE = 4_000_000;
const STEPS_OF_LATE_BUILD = 10_000;
const STEPS_PER_GAP = 500;
const MAX_TEXT_LENGTH = 1_000_000;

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

const totalOf = perScan(() => ({ spent: 0 }));

/** The steps of one build. */
export class Budget {
  readonly #total: { spent: number };
  readonly #limit: number;
  #spent = 0;

  constructor(scan: Scan) {
    this.#total = totalOf(scan);
    this.#limit = this.#total.spent < MAX_STEPS_OF_TREE ? MAX_STEPS : STEPS_OF_LATE_BUILD;
  }

  spend(steps = 1): void {
    this.#spent += steps;
    this.#total.spent += steps;
    if (this.#spent > this.#limit) throw new PastLimit(`takes more than its ${this.#limit} steps to build`);
  }

  /** Pays for a text that is about to be built. */
  spendOnText(length: number): void {
    if (length > MAX_TEXT_LENGTH) throw new PastLimit(`builds a value of more than ${MAX_TEXT_LENGTH} characters`);
    this.spend(length / 20);
  }
}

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
    this.budget.spendOnText(entry.text.length);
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
