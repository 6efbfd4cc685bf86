import {
  listed,
  accessTo,
  defineRule,
  spellResource,
  type GeneratedRole,
  type Grants,
  type GroupResource,
  type OwnResource,
  type RbacMarker,
  type Violation,
} from "../../src/model/index.js";
import { causeOfResource, causeOfRole } from "./remedy.js";
import { misspellingOf, type Misspelling } from "./spelling.js";

export default defineRule({
  id: "rbac/marker",
  summary: "An RBAC marker grants nothing: it is misspelt, stands where it is ignored, or the role is stale.",

  *check({ generatedRoles, resources }) {
    for (const role of generatedRoles) yield* violationsIn(role, resources);
  },
});

export function* violationsIn(generated: GeneratedRole, own: readonly OwnResource[]): Iterable<Violation> {
  // The names of objects are not compared.
  const items = generated.grants.items.map((grant) => ({ ...grant, names: undefined }));
  const role = { ...generated, grants: { ...generated.grants, items } };
  for (const marker of role.markers) {
    for (const resource of marker.resources) {
      const slip = misspellingOf(marker.groups, resource, own);
      if (slip?.meant.every((meant) => verbsLacking(role.grants, meant, marker).length > 0)) {
        yield misspelt(role, marker, slip);
        continue;
      }
      for (const group of marker.groups) {
        const verbs = verbsLacking(role.grants, { group, resource }, marker);
        if (verbs.length > 0) yield notInRole(role, marker, { group, resource }, verbs);
      }
    }
  }
}

/** Any verb meets `*`. */
function verbsLacking(grants: Grants, resource: GroupResource, { verbs }: RbacMarker): string[] {
  const lacks = (verb: string) => accessTo(grants, { ...resource, verb }) === "missing";
  const lacksAll = () => ["*", ...new Set(grants.items.flatMap((grant) => grant.verbs))].every(lacks);
  return verbs.filter((verb) => (verb === "*" ? lacksAll() : lacks(verb)));
}

function misspelt(role: GeneratedRole, marker: RbacMarker, { written, meant: [meant] }: Misspelling): Violation {
  const subject = spellResource(written);
  const verbs = listed(verbsLacking(role.grants, meant, marker));
  const spelling = `groups=${meant.group || '""'},resources=${meant.resource}`;
  return {
    key: `${subject} misspelt`,
    subject,
    at: marker.at,
    severity: "warning",
    cause: causeOfResource(meant),
    message: `There is no resource ${subject}, so this marker grants nothing for it. Write \`${spelling}\` and generate ${role.at.path} again, or drop it from the marker if no code needs it.`,
    related: [{ at: role.at, note: `the role ${role.name} lacks ${verbs} on ${spellResource(meant)}` }],
  };
}

const PLACES = { "doc comment": "in a doc comment", declaration: "inside a declaration" };

function notInRole(role: GeneratedRole, marker: RbacMarker, resource: GroupResource, verbs: string[]): Violation {
  const subject = spellResource(resource);
  const { at, ignoredIn } = marker;
  const lack = `${role.at.path} lacks ${listed(verbs)} on ${subject}`;
  const message = ignoredIn
    ? `controller-gen ignores a marker ${PLACES[ignoredIn]}, so ${lack}. Move it to the top level, with a blank line below it, and generate the role again. Or delete it if no code needs it.`
    : `${lack}, which this marker asks for, so the role is stale. Generate it again, or delete the marker if no code needs it.`;
  return {
    key: `${subject} not in the role`,
    subject,
    at,
    severity: "warning",
    cause: ignoredIn ? causeOfResource(resource) : causeOfRole(role.at.path),
    message,
    related: [
      { at: role.at, note: `the role ${role.name}` },
      { at: role.generator, note: "controller-gen writes it here" },
    ],
  };
}
