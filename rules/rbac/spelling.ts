// What a marker's resource was meant to be, where it names none that exists and that is evident.
import { BUILT_IN_RESOURCES, isBuiltInGroup, type ApiResource, type GroupResource } from "../../src/model/index.js";

export interface Misspelling {
  readonly written: GroupResource;
  /** Any of these. More than one group has `events`. */
  readonly meant: readonly [GroupResource, ...GroupResource[]];
}

/** An unknown name alone proves nothing, because projects share API groups. */
export function misspellingOf(
  groups: readonly string[],
  resource: string,
  own: readonly ApiResource[],
): Misspelling | undefined {
  const known = [...own, ...BUILT_IN_RESOURCES];
  const [name = "", ...rest] = resource.toLowerCase().split("/");
  const subresource = rest.map((part) => `/${part === "finalizer" ? "finalizers" : part}`).join("");
  const correct = (group: string, meant: readonly Pick<ApiResource, "group" | "plural">[]): Misspelling | undefined => {
    const [first, ...others] = meant.map((each) => ({ group: each.group, resource: each.plural + subresource }));
    const isSame = first?.group === group && first.resource === resource;
    return first && !isSame ? { written: { group, resource }, meant: [first, ...others] } : undefined;
  };

  const isSingular = ({ kind, plural }: ApiResource) => name === kind.toLowerCase() || `${name}s` === plural;
  const findIn = (matches: (each: ApiResource) => boolean) =>
    known.find((each) => groups.includes(each.group) && matches(each));
  const exact = findIn(({ plural }) => plural === name);
  if (exact) return correct(exact.group, [exact]);

  const [first = ""] = groups;
  // Every name is in lower case, so a capital is wrong even in a group that we know nothing of.
  const cannotExist = name + subresource !== resource;
  const isKnownGroup = (group: string) => isClosed(group) || own.some((each) => each.group === group);
  const singular = cannotExist || groups.every(isKnownGroup) ? findIn(isSingular) : undefined;
  if (singular) return correct(singular.group, [singular]);

  const elsewhere = BUILT_IN_RESOURCES.filter(
    (each) => each.group !== "extensions" && (each.plural === name || isSingular(each)),
  );
  if (elsewhere.length > 0 && groups.every(isClosed)) return correct(first, elsewhere);
  const meant = groups.map((group) => ({ group: group.toLowerCase(), plural: name }));
  return cannotExist || groups.every((group) => /[A-Z]/.test(group)) ? correct(first, meant) : undefined;
}

/** No CRD can add to it: it is Kubernetes' own, or it lacks the dot that a CRD's group must have. */
function isClosed(group: string): boolean {
  return isBuiltInGroup(group) || (!group.includes(".") && group !== "*");
}
