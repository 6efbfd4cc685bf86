import { defineFamily } from "../../src/model/index.js";
import { account } from "./account.js";
import marker from "./marker.js";
import missing from "./missing.js";
import ownerFinalizers from "./owner-finalizers.js";

export default defineFamily({
  name: "rbac",
  needs: ["managerInstalls", "generatedRoles", "resources"],
  rules: [missing, ownerFinalizers, marker],
  account,
});
