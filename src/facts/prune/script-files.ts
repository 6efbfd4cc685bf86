// Which files hold shell scripts, and in which host language.
import { hasShellShebang } from "../../lang/shell/wrappers.js";
import { isYamlOrJsonSource, type Scan, type SourceFile } from "../../model/index.js";
import { mayHoldSites } from "./files.js";

type Host = "script" | "make" | "just" | "docker" | "yaml";

/** In order: the first that matches a path decides. A name without an extension is a script if its first line says so. */
const HOSTS: readonly (readonly [Host, RegExp])[] = [
  ["script", /\.(sh|bash|zsh|ksh|bats|envrc)(\.in)?$/i],
  ["make", /(^|[/.])(GNU)?makefile([.-][\w.-]+)?$|\.(mk|mak|make)$/i],
  ["just", /(^|[/.])justfile$|\.just$/i],
  ["docker", /(^|[/.])(docker|container)file([.-][\w.-]+)?$/i],
];
/** Files that only set variables, for a script or a Makefile to include. */
const FRAGMENT = /\.(env|inc|conf|cfg|rc|vars)$|(^|\/)\.?[^./]+$/;
const PROSE = /\.(md|txt|rst|go)$/;

export function hostOf(file: SourceFile): Host | undefined {
  return hostNamed(file.path) ?? (hasShellShebang(file.text) ? "script" : undefined);
}

export function hostNamed(path: string): Host | undefined {
  return isYamlOrJsonSource(path) ? "yaml" : HOSTS.find(([, pattern]) => pattern.test(path))?.[0];
}

export function mayHoldScripts(path: string): boolean {
  return !PROSE.test(path) && (hostNamed(path) !== undefined || FRAGMENT.test(path)) && mayHoldSites(path);
}

/** For markers that are so common that they are no reason to list a huge file as unchecked. */
export function scriptFilesWith(scan: Scan, markers: readonly string[]): SourceFile[] {
  return scan.find((path) => mayHoldScripts(path) && !scan.tree.files.get(path)?.problem, markers);
}
