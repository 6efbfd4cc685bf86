// Compares what code uses and installs grant at the base with the same at the head.
import {
  groupBy,
  spellResource,
  type AccessChange,
  type AccessEntry,
  type AccessList,
  type Difference,
  type Permission,
} from "../model/index.js";

/** Each finds a holder's counterpart where the ones before it have not: as it was, renamed, or with its kind renamed. */
const IDENTITIES: readonly ((list: AccessList) => string | undefined)[] = [
  ({ name, kind }) => `${name} ${kind}`,
  ({ kind }) => kind,
  ({ name, path }) => `${name} ${path}`,
];

interface Change {
  readonly list: AccessList;
  readonly permission: Permission;
}

export function compareAccess(base: readonly AccessList[], head: readonly AccessList[]): AccessChange {
  const differenceOf = <Entry>(holder: AccessList["holder"], toEntry: (change: Change) => Entry): Difference<Entry> => {
    const listsIn = (lists: readonly AccessList[]) => merged(lists.filter((list) => list.holder === holder));
    const pairs = paired(listsIn(base), listsIn(head));
    return {
      added: pairs.flatMap(({ before, after }) => onlyIn(after, before)).map(toEntry),
      // What the head hides in a new way may still be there.
      removed: pairs
        .flatMap(({ before, after }) => (hasNewGap(after, before) ? [] : onlyIn(before, after)))
        .map(toEntry),
    };
  };
  return {
    calls: differenceOf("controller", (change) => ({ controller: change.list.name, ...entryOf(change) })),
    grants: differenceOf("install", (change) => {
      const { isNamespaced, names } = change.permission;
      const limits = { ...(isNamespaced && { namespaced: true as const }), ...(names && { names }) };
      return { install: change.list.name, ...entryOf(change), ...limits };
    }),
  };
}

function entryOf({ permission }: Change): AccessEntry {
  const { verb, at } = permission;
  return { verb, resource: spellResource(permission), path: at.path, line: at.line };
}

/** Several programs may set up one controller. */
function merged(lists: readonly AccessList[]): AccessList[] {
  const byHolder = groupBy(lists, ({ name, kind, path }) => JSON.stringify([name, kind, path]));
  return [...byHolder.values()].map((same) =>
    same.reduce((a, b) => ({ ...a, permissions: [...a.permissions, ...b.permissions], gaps: [...a.gaps, ...b.gaps] })),
  );
}

function paired(
  base: readonly AccessList[],
  head: readonly AccessList[],
): { before?: AccessList; after?: AccessList }[] {
  const unpaired = new Set(base);
  const counterparts = new Map<AccessList, AccessList>();
  for (const identityOf of IDENTITIES) {
    for (const after of head) {
      const identity = counterparts.has(after) ? undefined : identityOf(after);
      const before = identity && [...unpaired].find((list) => identityOf(list) === identity);
      if (!before) continue;
      counterparts.set(after, before);
      unpaired.delete(before);
    }
  }
  return [
    ...head.map((after) => ({ before: counterparts.get(after), after })),
    ...[...unpaired].map((before) => ({ before })),
  ];
}

function hasNewGap(after: AccessList | undefined, before: AccessList | undefined): boolean {
  return after?.gaps.some((gap) => !before?.gaps.includes(gap)) ?? false;
}

function onlyIn(list: AccessList | undefined, other: AccessList | undefined): Change[] {
  if (!list) return [];
  const changes: Change[] = [];
  for (const permission of list.permissions) {
    const isCovered = (wider: Permission) => covers(wider, permission);
    if (other?.permissions.some(isCovered) || changes.some((change) => isCovered(change.permission))) continue;
    changes.push({ list, permission });
  }
  return changes;
}

/** So spelling out what `*` gave is no gain, and moving a rule from a Role to a ClusterRole is one. */
function covers(wider: Permission, { verb, group, resource, isNamespaced, names }: Permission): boolean {
  return (
    [verb, "*"].includes(wider.verb) &&
    [group, "*"].includes(wider.group) &&
    [resource, "*", resource.replace(/^[^/]*\//, "*/")].includes(wider.resource) &&
    (isNamespaced === true || !wider.isNamespaced) &&
    (!wider.names || (names?.every((name) => wider.names?.includes(name)) ?? false))
  );
}
