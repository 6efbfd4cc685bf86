import type { Lapsed, RejectedWaiver } from "../model/index.js";
import type { Analysis } from "./analyse.js";
import type { Candidate } from "./candidates.js";
import { findLapses } from "./lapses.js";
import { findNew } from "./match-findings.js";
import { SubjectMatch } from "./match-subjects.js";
import type { Rulebook } from "./rulebook.js";
import { withRegressions } from "./regressions.js";
import { withUnreportedRenames, type Renames } from "./renames.js";
import { takePairs } from "./take-pairs.js";
import { findUnusedWaivers, type UnusedWaiver } from "./unused-waivers.js";
import { countWaivers } from "./waivers.js";

/** A head as it stands against its base. */
export class Comparison {
  /** The head's analysis, with its regressions raised. */
  readonly head: Analysis;
  readonly #base: Analysis;
  readonly #renames: Renames;
  readonly #formerPaths: ReadonlyMap<string, string>;
  readonly #subjects: SubjectMatch;

  constructor(head: Analysis, base: Analysis, renames?: Renames) {
    this.#base = base;
    this.#renames = withUnreportedRenames(head, base, renames);
    this.#formerPaths = new Map([...this.#renames].map(([from, to]) => [to, from]));
    this.#subjects = new SubjectMatch(head, base, this.#renames);
    this.head = withRegressions(head, this.#subjects);
  }

  /** Those of the head's unwaived findings that the change introduces. One that the base waived is no old debt. */
  introduced(unwaived: readonly Candidate[]): Set<Candidate> {
    return this.#findNew(
      unwaived,
      this.#base.candidates.filter(({ waiver }) => !waiver),
    );
  }

  /** The findings whose waiver came with the change, rather than standing in the base, used or not. */
  newlyWaived(): Set<Candidate> {
    const waivedIn = ({ candidates }: Analysis) => candidates.filter(({ waiver }) => waiver);
    const hasNewComment = ({ finding, waiver }: Candidate) =>
      this.#hasMoreWaivers(finding.path, finding.rule, waiver?.reason ?? "");
    return new Set([...this.#findNew(waivedIn(this.head), waivedIn(this.#base))].filter(hasNewComment));
  }

  /** Those of the head's unused waivers that the change wrote, or left without their finding. */
  newlyUnused(unused: readonly UnusedWaiver[], rulebook: Rulebook): RejectedWaiver[] {
    const inHead = new Set(unused);
    const inBase = findUnusedWaivers(this.#base, rulebook, new Set(unused.map(({ path }) => this.#formerPath(path))));
    const keyOf = ({ rules, reason }: UnusedWaiver, path: string) => JSON.stringify([path, rules, reason]);
    takePairs(
      inHead,
      new Set(inBase),
      (waiver) => [keyOf(waiver, this.#formerPath(waiver.path))],
      (waiver) => keyOf(waiver, waiver.path),
    );
    return [...inHead].map(({ path, line, why, rules, reason }) => {
      const added = rules.some((rule) => this.#hasMoreWaivers(path, rule, reason));
      return { path, line, why, ...(added && { added }) };
    });
  }

  lapsed(): Lapsed[] {
    return findLapses(this.head, this.#base, this.#subjects, this.#renames);
  }

  #hasMoreWaivers(path: string, rule: string, reason: string): boolean {
    const inHead = countWaivers(this.head.tree.files.get(path), rule, reason);
    return inHead > countWaivers(this.#base.tree.files.get(this.#formerPath(path)), rule, reason);
  }

  #formerPath(path: string): string {
    return this.#formerPaths.get(path) ?? path;
  }

  #findNew(inHead: readonly Candidate[], inBase: readonly Candidate[]): Set<Candidate> {
    const head = { tree: this.head.tree, candidates: inHead };
    const base = { tree: this.#base.tree, candidates: inBase };
    return findNew(head, base, this.#renames, this.#subjects);
  }
}
