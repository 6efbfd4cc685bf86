import { defineRule } from "../../src/model/index.js";
import { explain, installsDo } from "./remedy.js";
import { isFault, shortfallsIn } from "./shortfalls.js";

export default defineRule({
  id: "rbac/owner-finalizers",
  summary: "An owner reference blocks deletion, and an install does not grant update on the owner's finalizers.",

  *check({ managerInstalls, generatedRoles }) {
    for (const shortfall of shortfallsIn(managerInstalls, ({ cause }) => cause === "owner-reference")) {
      const { refusals, subject } = shortfall;
      const { call, caller } = refusals[0].need;
      const does = `makes a reference that blocks the deletion of its ${call.kind?.name}`;
      const { remedy, ...placed } = explain(shortfall, generatedRoles, does);
      const consequence =
        "A cluster with the admission plugin OwnerReferencesPermissionEnforcement, such as OpenShift, refuses the object.";
      yield {
        ...placed,
        severity: refusals.some(isFault) ? "warning" : "note",
        message: `${caller.name} ${does}, but ${installsDo(shortfall)} not grant update on ${subject}. ${consequence} ${remedy}.`,
      };
    }
  },
});
