// The spec fields behind a custom resource's `Prune` and `PruneWhiteList` methods.
import {
  declaredType,
  definitionOf,
  fieldsOf,
  jsonNameOf,
  loadGo,
  memberOf,
  receiverTypeOf,
  withoutPointer,
} from "../../../lang/go/index.js";
import type { Expression, GoFunction, GoPackage, GoType, Member, NamedType } from "../../../lang/go/index.js";
import { SCRIPT_LIMITS } from "../../../lang/shell/limits.js";
import { Budget, withinLimits, type Location, type Scan } from "../../../model/index.js";
import type { PruneFields } from "../resources/fields.js";
import { returnedItems, returnsOf, type Place } from "./evaluate.js";
import { bodyOf, LIST_METHOD, methodOf, type Method } from "./resource-methods.js";

export async function fieldsFromMethods(scan: Scan): Promise<PruneFields[]> {
  const program = await loadGo(scan);
  const methods = program.functionsMentioning([`) ${LIST_METHOD}(`]).filter(({ name }) => name === LIST_METHOD);
  const types = new Map(methods.flatMap(typesWith).map((type) => [type.id, type]));
  const found: PruneFields[] = [];
  for (const type of types.values()) {
    withinLimits(scan, type.declaration?.file.path ?? "", () =>
      found.push(...fieldsOfType(type, new Budget(SCRIPT_LIMITS))),
    );
  }
  return found;
}

/** The method's own type, and those that may embed it. */
function typesWith(method: GoFunction): NamedType[] {
  const own = receiverTypeOf(method);
  if (!own) return [];
  const specs = method.file.package.program
    .filesMentioning([own.name])
    .flatMap((file) => file.specsMentioning(own.name));
  return [own, ...specs.filter((spec) => spec.kind === "type").map(declaredType)];
}

function fieldsOfType(type: NamedType, budget: Budget): PruneFields[] {
  const [list, prune] = [methodOf(type, LIST_METHOD), methodOf(type, "Prune")];
  const home = type.declaration?.file.package;
  if (typeof list !== "object" || !home) return [];
  const allowlist = returnedField(type, list, budget);
  const enabled = typeof prune === "object" ? returnedField(type, prune, budget) : undefined;
  const version = /(?:^|\/)(v\d+(?:(?:alpha|beta)\d+)?)$/.exec(home.folder)?.[1];
  // A method that does more than return a field supplies a list of its own, unless it never returns any.
  const defaulted = !allowlist && returnedItems(bodyOf(list.func, budget))?.length !== 0;
  const { route, name: goName, at } = allowlist ?? {};
  return [
    {
      group: groupOf(home),
      version,
      kind: type.name,
      enabled: enabled?.route,
      allowlist: route,
      goName,
      at,
      defaulted,
    },
  ];
}

/** The field that a method does nothing but return, and its route in JSON. */
function returnedField(type: GoType, { func, through }: Method, budget: Budget) {
  const [only, ...others] = returnsOf(bodyOf(func, budget));
  const names = only && others.length === 0 ? selectedNames(only.value, only.place) : undefined;
  if (!names?.length) return undefined;

  const route: string[] = [];
  let [owner, at]: [GoType | undefined, Location | undefined] = [type, undefined];
  const pending = [...through, ...names];
  for (let name = pending.shift(); name !== undefined; name = pending.shift()) {
    budget.spend();
    const member: Member | undefined = owner && memberOf(owner, name);
    if (member?.kind !== "field") return undefined;
    // A promoted field lies under the keys of the structs that promote it.
    if (!fieldsOf(owner).includes(member.field)) {
      pending.unshift(...member.through, name);
      continue;
    }
    const key = jsonNameOf(member.field);
    if (key === undefined) return undefined;
    if (key !== "") route.push(key);
    [owner, at] = [member.type, member.file.at(member.field)];
  }
  return { route, name: names.at(-1), at };
}

/** `Spec` and `Kinds` of `r.Spec.Kinds`, where `r` is the receiver. */
function selectedNames(written: Expression, place: Place): string[] | undefined {
  const expression = withoutPointer(written);
  if (expression.kind === "selector") {
    const names = selectedNames(expression.operand, place);
    return names && [...names, expression.name];
  }
  if (expression.kind !== "name" || !expression.local) return undefined;
  if (expression.local === place.func?.receiver) return [];
  const definition = definitionOf(place.file, expression);
  return definition && place.budget.nested(() => selectedNames(definition.value, place));
}

function groupOf({ files }: GoPackage): string | undefined {
  const patterns = [/\+groupName=(\S+)/, /GroupVersion\{\s*Group:\s*"([^"]+)"/];
  return patterns.flatMap((pattern) => files.flatMap(({ source }) => pattern.exec(source.text)?.[1] ?? []))[0];
}
