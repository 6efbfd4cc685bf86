import { walk, type GoFunction, type Syntax } from "../../../lang/go/index.js";
import { SCRIPT_LIMITS } from "../../../lang/shell/limits.js";
import { isKnown } from "../../../lang/shell/unknown.js";
import { Budget, withinLimits, type SourceText } from "../../../model/index.js";
import { findSourceText } from "../source-text.js";
import { placeIn, type Item, type Place } from "./evaluate.js";

/** Visits each node of a function with its place. A function past the limits is listed as such. */
export function visitFunction({ file, syntax }: GoFunction, visit: (node: Syntax, place: Place) => void): void {
  withinLimits(file.package.program.scan, file.path, () =>
    visitPlace(placeIn(file, syntax, new Budget(SCRIPT_LIMITS)), visit),
  );
}

export function visitPlace(place: Place, visit: (node: Syntax, place: Place) => void): void {
  walk(place.func?.body ?? [], (node, ancestors) => {
    place.budget.spend();
    visit(node, { ...place, ancestors: [...ancestors, node] });
  });
}

/** The line of the innermost statement around a place. A waiver may stand above it. */
export function statementLineOf({ ancestors }: Place): number | undefined {
  return ancestors.findLast((node) => "endLine" in node && node.kind !== "call")?.line;
}

export function isConditional({ ancestors }: Place): boolean {
  return ancestors.some(({ kind }) => kind === "if" || kind === "switch");
}

/** The entries of a list of kinds that are not computed. */
export function literalEntries(items: readonly Item[], { file }: Pick<Place, "file">): SourceText[] {
  const { scan } = file.package.program;
  return items.filter(({ text }) => isKnown(text)).map(({ text, at }) => findSourceText(scan, text, { at })[0]);
}
