// The spec fields behind a custom resource's `Prune` and `PruneWhiteList` methods.
import { declaredType, jsonNameOf, loadGo, memberOf, receiverTypeOf } from "../../../lang/go/index.js";
import type { GoFunction, GoPackage, GoType, Member, NamedType } from "../../../lang/go/index.js";
import { ObjectValue, soleAtom } from "../../../lang/go/interpret/index.js";
import type { Location, Scan } from "../../../model/index.js";
import type { PruneFields } from "../prune-fields.js";
import { LIST_METHOD, listReturnedBy, methodOf, resultOf, type Method } from "./resource-methods.js";
import { FunctionObserver } from "./function-observer.js";

export function fieldsFromMethods(scan: Scan): PruneFields[] {
  const program = loadGo(scan);
  const methods = program.functionsMentioning([`) ${LIST_METHOD}(`]).filter(({ name }) => name === LIST_METHOD);
  const types = new Map(methods.flatMap(typesWith).map((type) => [type.id, type]));
  return [...types.values()].flatMap(fieldsOfType);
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

function fieldsOfType(type: NamedType): PruneFields[] {
  const list = methodOf(type, LIST_METHOD);
  const prune = methodOf(type, "Prune");
  const home = type.declaration?.file.package;
  if (typeof list !== "object" || !home) return [];
  const allowlist = returnedField(type, list);
  const enabled = typeof prune === "object" ? returnedField(type, prune) : undefined;
  const version = /(?:^|\/)(v\d+(?:(?:alpha|beta)\d+)?)$/.exec(home.folder)?.[1];
  // A method that does more than return a field supplies a list of its own, unless it never returns any.
  const defaulted = !allowlist && !listReturnedBy(list.func).isAlwaysEmpty;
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
function returnedField(type: GoType, { func, through }: Method) {
  const names = selectedNames(func);
  if (!names?.length) return undefined;

  const route: string[] = [];
  let owner: GoType | undefined = type;
  let at: Location | undefined;
  for (const name of [...through, ...names]) {
    const member: Member | undefined = owner && memberOf(owner, name);
    const key = member?.kind === "field" ? jsonNameOf(member.field) : undefined;
    if (member?.kind !== "field" || key === undefined) return undefined;
    if (key !== "") route.push(key);
    owner = member.type;
    at = member.file.at(member.field);
  }
  return { route, name: names.at(-1), at };
}

/** `Spec` and `Kinds`, for a method that returns `r.Spec.Kinds`. Embedded fields on the way are spelled out. */
function selectedNames(method: GoFunction): string[] | undefined {
  const observer = new FunctionObserver(method);
  const result = soleAtom(resultOf(observer));
  const [receiver, ...fields] = result instanceof ObjectValue ? result.lineage.toReversed() : [];
  const source = receiver && observer.sourceOf(receiver);
  const isReceiver = source?.kind === "name" && source.local === method.syntax?.receiver;
  return isReceiver && fields.every(({ origin }) => origin.owner) ? fields.map(({ name }) => name) : undefined;
}

function groupOf({ files }: GoPackage): string | undefined {
  const patterns = [/\+groupName=(\S+)/, /GroupVersion\{\s*Group:\s*"([^"]+)"/];
  return patterns.flatMap((pattern) => files.flatMap(({ source }) => pattern.exec(source.text)?.[1] ?? []))[0];
}
