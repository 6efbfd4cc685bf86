import { remember, type CheckedSubject, type Finding, type SourceFile } from "../model/index.js";
import type { Analysis } from "./analyse.js";
import type { Renames } from "./renames.js";
import { takePairs } from "./take-pairs.js";

/** What two subjects must have in common to be the same one. `path` is that in the head, for both. */
type Stage = (subject: CheckedSubject, path: string, file?: SourceFile) => (string | undefined)[];

/** From the surest to the least sure. Each stage sees only what the earlier ones left. */
const STAGES: readonly Stage[] = [
  ({ key, state }, path) => [key, path, state],
  ({ key }, path) => [key, path],
  ({ key, state }) => [key, state],
  ({ key }) => [key],
  // From here on one key went and another came: a kind was renamed, or a selector edited.
  ({ subject }, path) => [subject, path],
  (subject, path, file) => [path, withoutOwnNames(subject, file?.line(subject.line))],
  (subject, path, file) => [path, withoutOwnNames(subject, lineAbove(file, subject.line))],
  // The new name may be a word that the text around it had all along, as in `for app in …; do … -l app=$app`.
  (subject, path, file) => [
    path,
    file
      ?.line(subject.line)
      ?.slice(0, 500)
      .replace(/\S*=\S*/g, ""),
  ],
  (subject, path, file) => [path, lineAbove(file, subject.line)],
];

/** Says which of the base's subjects each of the head's was. */
export class SubjectMatch {
  /** From the head's to the base's. */
  readonly pairs = new Map<CheckedSubject, CheckedSubject>();
  /** The base's subjects that the head lacks. */
  readonly gone: ReadonlySet<CheckedSubject>;
  readonly #byLocation = new Map<string, CheckedSubject[]>();

  constructor(head: Analysis, base: Analysis, renames: Renames) {
    const inHead = new Set(head.subjects);
    const inBase = new Set(base.subjects);
    for (const stage of STAGES) {
      const keyOf = (subject: CheckedSubject, path: string, { tree }: Analysis) => {
        const parts = stage(subject, path, tree.files.get(subject.path));
        return parts.includes(undefined) ? [] : [[subject.kind, ...parts].join("\0")];
      };
      const pairs = takePairs(
        inHead,
        inBase,
        (subject) => keyOf(subject, subject.path, head),
        (subject) => keyOf(subject, renames.get(subject.path) ?? subject.path, base)[0],
      );
      for (const [current, former] of pairs) {
        this.pairs.set(current, former);
        remember(this.#byLocation, locationKey(current), () => []).push(former);
      }
    }
    this.gone = inBase;
  }

  /** What the subject of one of the head's findings was in the base. One function may reconcile several kinds. */
  formerSubjectsOf(finding: Finding): readonly CheckedSubject[] {
    return this.#byLocation.get(locationKey(finding)) ?? [];
  }
}

/** Equal for a subject and the findings that are reported on its own line. */
export function locationKey({ subject, path, line }: CheckedSubject | Finding): string {
  return [subject, path, line].join("\0");
}

/** `kubectl apply -f web --prune -l team=a` reads the same with `team=b`, once the subject's words are left out. */
function withoutOwnNames({ subject, key }: CheckedSubject, text: string | undefined): string | undefined {
  if (text === undefined) return undefined;
  const own = new Set(wordsOf(`${subject} ${key}`));
  const others = wordsOf(text).filter((word) => !own.has(word));
  return others.join(" ");
}

function wordsOf(text: string): string[] {
  return text.slice(0, 500).match(/\w+/g) ?? [];
}

/** The nearest one that holds a word, such as a make target or a doc comment. */
function lineAbove(file: SourceFile | undefined, line: number): string | undefined {
  for (let above = line - 1; above > 0; above--) {
    const text = file?.line(above) ?? "";
    if (/\w/.test(text)) return text;
  }
  return undefined;
}
