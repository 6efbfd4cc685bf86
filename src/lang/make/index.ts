// Reads a Makefile and what it includes, and gives the shell scripts that its recipes come to.
import { folderOf, type Budget, type Scan, type SourceFile } from "../../model/index.js";
import type { LogicalLine } from "../shell/logical-lines.js";
import { filesMatching, rooted, treePaths } from "../shell/paths.js";
import { asOneScript, snippetAt, type Script, type Snippet } from "../shell/snippet.js";
import { unknown } from "../shell/unknown.js";
import { joinTexts, overridable, scalar, type Values } from "../shell/values.js";
import { Variables } from "../shell/variables.js";
import { Expansion } from "./expand.js";
import { wordsOf } from "./functions.js";
import { parseMakefile, type Assignment, type MakeRule, type Statement } from "./parse.js";

export interface MakeOptions {
  readonly budget: Budget;
  /** The files read so far. Those that the Makefile includes are added. */
  readonly included: Set<string>;
  /** Asked of a variable that is set to nothing. If the command line is meant to replace that, it is unknown. */
  readonly isGivenByCaller: (name: string) => boolean;
}

export class Makefile {
  readonly #variables = new Variables();
  readonly #budget: Budget;
  readonly #expansion: Expansion;
  readonly #rules: MakeRule[] = [];
  readonly #assignments: Assignment[] = [];
  readonly #exported = new Set<string>();
  readonly #folders: readonly string[];

  constructor(
    private readonly scan: Scan,
    private readonly file: SourceFile,
    private readonly options: MakeOptions,
  ) {
    this.#budget = options.budget;
    this.#expansion = new Expansion(this.#variables, options.budget);
    const home = folderOf(file.path);
    // A fragment is usually included from the root.
    this.#folders = file.path.endsWith(".mk") ? ["", home] : [home];
    for (const name of ["CURDIR", "PWD"]) this.#variables.set(name, scalar(rooted(this.#folders[0] ?? "")));
  }

  /** For each line of each recipe, the scripts that it may expand to. */
  *recipes(): Iterable<Script[]> {
    for (const lines of this.recipesByRule()) yield* lines;
  }

  /** The same, with the lines of each rule together. With a marker, only of the rules that may come to hold it. */
  *recipesByRule(marker?: string): Iterable<Script[][]> {
    this.#read(this.file);
    const isOneShell = this.#rules.some(({ targets }) => targets.trim() === ".ONESHELL");
    const specific = this.#rules.filter(({ variable }) => variable);
    const dependants = specific.length > 0 ? this.#dependants() : new Map<string, string[]>();

    const assignments = [...this.#assignments, ...specific.flatMap(({ variable }) => variable ?? [])];
    const isWanted = marker === undefined ? () => true : mayExpandTo(marker, assignments, this.#budget);

    for (const rule of this.#rules.filter(({ recipe }) => recipe.some(({ text }) => isWanted(text)))) {
      yield this.#variables.isolated(() => {
        this.#assignSpecific(rule, specific, dependants);
        const lines = rule.recipe.map((line) => this.#snippets(line));
        const context = { environment: this.#environment(), folders: this.#folders };
        return (isOneShell ? [asOneScript(lines)] : lines).map((each) => each.map((one) => ({ ...one, ...context })));
      });
    }
  }

  #read(file: SourceFile): void {
    this.#variables.set("MAKEFILE_LIST", scalar(rooted(file.path)));
    this.#run(parseMakefile(file));
  }

  #run(statements: readonly Statement[]): void {
    for (const statement of statements) {
      this.#budget.nested(() => {
        if (statement.kind === "assignment") {
          this.#assignments.push(statement);
          this.#assign(statement);
        } else if (statement.kind === "rule") this.#rules.push(statement);
        else if (statement.kind === "conditional") {
          const arms = statement.exhaustive ? statement.arms : [...statement.arms, []];
          this.#variables.branches(arms.map((arm) => () => this.#run(arm)));
        } else if (statement.kind === "export")
          this.#words(statement.words).forEach((name) => this.#exported.add(name));
        else this.#words(statement.words).forEach((word) => this.#include(word));
      });
    }
  }

  #include(word: string): void {
    const paths = treePaths(word, this.#folders).flatMap((pattern) => filesMatching(this.scan.tree, pattern));
    if (paths.length === 0) this.#variables.markEmptyUnknown(this.#budget);
    for (const path of paths) {
      const file = this.options.included.has(path) ? undefined : this.scan.read(path);
      if (!file) continue;
      this.options.included.add(path);
      this.#read(file);
    }
  }

  #assign({ name, operator, value, exported, overrides }: Assignment): void {
    const before = this.#variables.get(name);
    if (exported) this.#exported.add(name);
    const isEmpty = /^(|""|'')$/.test(value) && operator !== "+=" && operator !== "?=";
    const isUnknown = operator === "!=" || (isEmpty && !overrides && this.options.isGivenByCaller(name));
    if (isUnknown) this.#variables.set(name, scalar(unknown(`$(${name})`)));
    else if (operator.startsWith(":")) this.#expansion.setExpanded(name, this.#expansion.expand(value));
    else if (operator === "?=") this.#variables.set(name, before ?? overridable(`$(${name})`, scalar(value)));
    else if (operator !== "+=" || !before) this.#variables.set(name, scalar(value));
    else this.#variables.set(name, joinTexts(before, scalar(` ${value}`), this.#budget));
  }

  /** A target's own variables hold for its recipe. Those of the targets that need it hold on some runs. */
  #assignSpecific(rule: MakeRule, specific: readonly MakeRule[], dependants: ReadonlyMap<string, string[]>): void {
    const own = new Set(wordsOf(rule.targets));
    const reaching = new Set(own);
    for (const target of reaching) for (const dependant of dependants.get(target) ?? []) reaching.add(dependant);
    this.#budget.spend(reaching.size + specific.length);
    for (const { targets, variable } of specific) {
      const names = wordsOf(targets);
      if (!variable) continue;
      if (names.some((name) => own.has(name))) this.#assign(variable);
      else if (names.some((name) => reaching.has(name) || /[%$]/.test(name)))
        this.#variables.optional(() => this.#assign(variable));
    }
  }

  #dependants(): Map<string, string[]> {
    const dependants = new Map<string, string[]>();
    for (const { targets, prerequisites } of this.#rules) {
      const names = wordsOf(targets);
      for (const needed of wordsOf(prerequisites)) {
        const known = dependants.get(needed) ?? [];
        this.#budget.spend(known.length + names.length);
        dependants.set(needed, known.concat(names));
      }
    }
    return dependants;
  }

  #snippets(line: LogicalLine): Snippet[] {
    if (/^[\s@]*#/.test(line.text)) return [];
    return this.#expansion.expand(line.text).map(([text = ""]) => {
      // `@`, `-` and `+` before a command are make's, not the shell's.
      return snippetAt(text.replace(/(?<=^|[^\\]\n)[ \t]*[@+-][ \t@+-]*/g, ""), line);
    });
  }

  #environment(): Map<string, Values> {
    const names = [...this.#exported];
    return new Map(names.map((name) => [name, this.#expansion.valueOf(name) ?? scalar(unknown(`$${name}`))]));
  }

  #words(text: string): string[] {
    return this.#expansion.expand(text).flatMap(([expanded = ""]) => wordsOf(expanded));
  }
}

/** `$($(X))` or `$(FLAGS_$(X))`, which may be any variable. */
const COMPUTED_NAME = /\$[({](call +)?[\w.-]*\$/;

/** Makes a test of whether a text holds the marker, or names a variable that may. It errs towards yes. */
function mayExpandTo(marker: string, assignments: readonly Assignment[], budget: Budget): (text: string) => boolean {
  const carriers = new Set([marker]);
  for (const carrier of carriers) {
    budget.spend(assignments.length);
    for (const { name, value } of assignments) {
      if (value.includes(carrier) || (carrier !== marker && COMPUTED_NAME.test(value))) carriers.add(name);
    }
  }
  const words = [...carriers];
  return (text) => words.some((word) => text.includes(word)) || (words.length > 1 && COMPUTED_NAME.test(text));
}
