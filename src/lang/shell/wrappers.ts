import { fileNameOf } from "../../model/index.js";
import { displayText } from "./unknown.js";

interface Wrapper {
  /** Its options that take the next word. */
  readonly valued?: RegExp;
  /** Words that it takes before the command, such as a duration. */
  readonly operand?: RegExp;
}

const NUMBER_OR_UNKNOWN = /^(\d[\d.]*[smhd]?|\$(?!.*kubectl).*)$/i;

/** Programs that run their arguments as a command. */
const WRAPPERS = new Map<string, Wrapper>([
  ["sudo", { valued: /^(-[ugphCDRTU]|--(user|group|chdir))$/ }],
  ["doas", { valued: /^-[uC]$/ }],
  ["env", { valued: /^(-[uC]|--(unset|chdir))$/ }],
  ["cross-env", {}],
  ["exec", { valued: /^-a$/ }],
  ["command", {}],
  ["builtin", {}],
  ["nohup", {}],
  ["nice", { valued: /^-n$/ }],
  ["stdbuf", { valued: /^-[ioe]$/ }],
  ["time", { valued: /^-[fo]$/ }],
  ["timeout", { valued: /^(-[sk]|--(signal|kill-after))$/, operand: NUMBER_OR_UNKNOWN }],
  ["xargs", { valued: /^(-[adEILnPs]|--(arg-file|delimiter|max-args|max-procs))$/ }],
  ["retry", { valued: /^(-[tdsmx]|--(times|tries|delay|sleep|until|while))$/, operand: NUMBER_OR_UNKNOWN }],
  ["tini", {}],
  ["dumb-init", {}],
]);

const OPTIONAL_SUDO = /^\$[{(]?sudo(_cmd)?[})]?$/i;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;
const SHELL = /^(ba|da|a|z|k)?sh$/;

/** The last part of a program's path. */
export function programName(word: string): string {
  return fileNameOf(word).replace(/\.exe$/, "");
}

/** The index of the program that finally runs, after assignments and wrappers such as `sudo`. */
export function programIndex(words: readonly string[]): number {
  let wrapper: Wrapper | undefined;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    if (wrapper?.valued?.test(word)) index++;
    else if (OPTIONAL_SUDO.test(displayText(word))) wrapper = WRAPPERS.get("sudo");
    else if (WRAPPERS.has(programName(word))) wrapper = WRAPPERS.get(programName(word));
    else if (!ASSIGNMENT.test(word) && !(wrapper && (word.startsWith("-") || wrapper.operand?.test(displayText(word)))))
      return index;
  }
  return words.length;
}

export function isShell(program: string): boolean {
  return SHELL.test(programName(program));
}

export function hasShellShebang(text: string): boolean {
  return /^#!.*\b((ba|da|a|z|k)?sh|bats)\b/.test(text.slice(0, 200));
}

/** What a command line gives a shell to run: the word at an index (`sh -c`), or its standard input. */
export function shellInput(words: readonly string[]): number | "stdin" | undefined {
  const start = programIndex(words);
  if (!isShell(words[start] ?? "")) return undefined;
  let takesCommand = false;
  for (let index = start + 1; index < words.length; index++) {
    const word = words[index] ?? "";
    if (!/^[-+]\S*$/.test(word)) return takesCommand ? index : undefined;
    if (word.startsWith("--")) continue;
    if (word.includes("s")) return "stdin";
    if (word.includes("c")) takesCommand = true;
    if (/o/i.test(word)) index++;
  }
  return takesCommand ? undefined : "stdin";
}
