// Tells a make or just variable that is left empty for its caller from one that is simply empty.
import { perFile, perScan, type Scan, type SourceFile } from "../../../model/index.js";
import { scriptFilesWith } from "../script-files.js";

const RUNNER = /\b(?:g?make|MAKE|just|just_executable)\b/;
/** `make deploy NAME=value`, or `just --set NAME value`. */
const GIVEN_NAME = /[\s"'[]([A-Za-z_][\w-]*)\+?=|--set +([\w-]+)/g;
/** With `make -e`, the environment overrides what a Makefile sets. */
const READS_ENVIRONMENT = /\b(?:g?make|MAKE\)?) (?:[^\n|;&]* )?(?:-e|--environment-overrides)(?![\w-])/;
const ENVIRONMENT_NAME = /(?<![\w-])[A-Za-z_]\w*(?==[^\s=]|: *\S)/g;
const CALLER_COMMENT = /#.*(command.line|caller|overrid)/i;

/** Text before a reference that needs its value: `-l `, `--selector="` or `--prune-allowlist=apps/v1/`. */
const FLAG_VALUE = String.raw`(?:\s-l|--selector|--applyset|list)[= ]["']?(?:[\w./]*/)?`;
/** Text before a reference that tests its value: `test -n "`, `ifeq (` or `$(if `. */
const TEST = String.raw`(?:\s-[nz] +["']?|\[ +"|ifn?eq +[("'][ ,]*|\$\((?:if|or|strip) +)`;

/**
 * Whether whoever runs make or just is meant to give this variable, which its file sets to nothing.
 * Without a sign of that it is judged as empty, so that emptying a variable that held the list is a finding.
 *
 * @param files The Makefiles or justfiles that may use it.
 */
export function isLeftForCaller(scan: Scan, files: readonly SourceFile[], name: string): boolean {
  if (namesGivenByCallers(scan).has(name)) return true;
  if (!/^[\w-]+$/.test(name)) return false;
  const anyFileHas = (pattern: string) => files.some(({ text }) => new RegExp(pattern, "m").test(text));
  const assignment = String.raw`^(?:[^\s#][^\n#]*\s)?${name} *[:+?]*=`;
  // An empty start for a value that the file itself builds up.
  if (anyFileHas(String.raw`${assignment}(?![= \t]*(?:""|'')?[ \t]*(?:#|$))`)) return false;

  const reference = String.raw`(?:\$+[({]?|\{\{ *)${name}(?![\w-])`;
  return (
    anyFileHas(`(?:${FLAG_VALUE}|${TEST})${reference}`) ||
    anyFileHas(String.raw`\b(?:ifn?def|origin|if) +${name}(?![\w-])`) ||
    files.some((file) => isDocumentedForCaller(file, assignment))
  );
}

/** The comment on the assignment's line, or on the line above, says so. */
function isDocumentedForCaller(file: SourceFile, assignment: string): boolean {
  const offset = file.text.search(new RegExp(assignment, "m"));
  const line = file.lineAt(offset);
  return offset !== -1 && [line - 1, line].some((number) => CALLER_COMMENT.test(file.line(number) ?? ""));
}

/** Comments and help text count too, since they show how people run it. */
const namesGivenIn = perFile(({ text }) =>
  text.split(/(?<!\\)\n/).flatMap((line) => {
    const start = line.search(RUNNER);
    if (start === -1) return [];
    return Array.from(line.slice(start).matchAll(GIVEN_NAME), ([, assigned, set]) => assigned ?? set);
  }),
);

const namesExportedIn = perFile(({ text }) => (READS_ENVIRONMENT.test(text) && text.match(ENVIRONMENT_NAME)) || []);

const namesGivenByCallers = perScan((scan) => {
  const callers = scriptFilesWith(scan, ["make", "MAKE", "just"]);
  return new Set(callers.flatMap((file) => [...namesGivenIn(file), ...namesExportedIn(file)]));
});
