import type { CheckedSubject } from "../model/index.js";
import type { Analysis } from "./analyse.js";
import type { Candidate } from "./candidates.js";
import { findLapses } from "./lapses.js";
import { findNew } from "./match-findings.js";
import { SubjectMatch } from "./match-subjects.js";
import { withRegressions } from "./regressions.js";
import { withUnreportedRenames, type Renames } from "./renames.js";
import { countWaivers } from "./waivers.js";

/** A head as it stands against its base. */
export class Comparison {
  /** The head's analysis, with its regressions raised. */
  readonly head: Analysis;
  readonly #base: Analysis;
  readonly #renames: Renames;
  readonly #subjects: SubjectMatch;

  constructor(head: Analysis, base: Analysis, renames?: Renames) {
    this.#base = base;
    this.#renames = withUnreportedRenames(head, base, renames);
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
    const formerPaths = new Map([...this.#renames].map(([from, to]) => [to, from]));
    const hasNewComment = ({ finding: { path, rule }, waiver }: Candidate) =>
      countWaivers(this.head.tree.files.get(path), rule, waiver?.reason ?? "") >
      countWaivers(this.#base.tree.files.get(formerPaths.get(path) ?? path), rule, waiver?.reason ?? "");
    return new Set([...this.#findNew(waivedIn(this.head), waivedIn(this.#base))].filter(hasNewComment));
  }

  lapsed(): CheckedSubject[] {
    return findLapses(this.head, this.#subjects, this.#renames);
  }

  #findNew(inHead: readonly Candidate[], inBase: readonly Candidate[]): Set<Candidate> {
    const head = { tree: this.head.tree, candidates: inHead };
    const base = { tree: this.#base.tree, candidates: inBase };
    return findNew(head, base, this.#renames, this.#subjects);
  }
}
