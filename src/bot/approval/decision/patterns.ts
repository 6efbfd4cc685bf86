import { RE2JS, RE2JSException } from "re2js";
import { remember } from "../../../model/index.js";
import { EVERY_FILE } from "./owners-file.js";

const MAX_PATTERN_LENGTH = 500;
const MAX_INSTRUCTIONS = 1000;
/** A step is one instruction on one character. */
const MAX_STEPS = 40_000_000;
/** What compiling costs at worst, in steps: folding the case of a wide range is slow. */
const STEPS_TO_COMPILE = { perCharacter: 4000, perInstruction: 25 };

interface Compiled {
  readonly program: RE2JS;
  readonly requiredText: string;
}

/** The OWNERS files ask for more work than the server, which all repositories share, will do. */
export class OwnersTooCostly extends Error {}

/** Runs a repository's regular expressions as Go would, in linear time, and bounds the sum of the work. */
export class Patterns {
  readonly #compiled = new Map<string, Compiled | string>();
  #steps = 0;

  /** Why a pattern can't be used, if so. It then matches nothing. */
  problemWith(pattern: string): string | undefined {
    const compiled = this.#compile(pattern);
    return typeof compiled === "string" ? compiled : undefined;
  }

  matches(pattern: string, path: string): boolean {
    if (pattern === EVERY_FILE) return true;
    const compiled = this.#compile(pattern);
    if (typeof compiled === "string") return false;
    // Most filters name a file or folder. Ruling those out cheaply keeps a large change under many of them in bounds.
    this.spend(path.length / 8);
    if (!path.includes(compiled.requiredText)) return false;
    this.spend(compiled.program.programSize() * path.length);
    return compiled.program.test(path);
  }

  spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps > MAX_STEPS)
      throw new OwnersTooCostly("the OWNERS files have too many filters or names for this change");
  }

  #compile(pattern: string): Compiled | string {
    return remember(this.#compiled, pattern, () => this.#compileUncached(pattern));
  }

  #compileUncached(pattern: string): Compiled | string {
    if (pattern.length > MAX_PATTERN_LENGTH) return `is longer than ${MAX_PATTERN_LENGTH} characters`;
    this.spend(pattern.length * STEPS_TO_COMPILE.perCharacter);
    try {
      const program = RE2JS.compile(pattern);
      this.spend(program.programSize() * STEPS_TO_COMPILE.perInstruction);
      if (program.programSize() > MAX_INSTRUCTIONS) return "is too complex";
      return { program, requiredText: requiredTextOf(pattern) };
    } catch (error) {
      if (!(error instanceof RE2JSException)) throw error;
      return "is not a regular expression that Go accepts";
    }
  }
}

/** The plain text that a pattern starts with, if every match must hold it. */
function requiredTextOf(pattern: string): string {
  const mayMatchWithout = /\||\(\?|\\Q/.test(pattern.replace(/\([\w|-]*\)/g, ""));
  const start = /^\^?((?:(?:[\w/-]|\\\.)(?![?*{]))*)/.exec(pattern)?.[1];
  return mayMatchWithout || !start ? "" : start.replaceAll("\\.", ".");
}
