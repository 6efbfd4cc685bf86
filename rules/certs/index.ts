import { defineFamily } from "../../src/model/index.js";
import danglingCa from "./dangling-ca.js";
import leftover from "./leftover.js";
import mixed from "./mixed.js";
import noRollout from "./no-rollout.js";
import { accountForPatches } from "./patch-account.js";
import secretMismatch from "./secret-mismatch.js";
import splitGate from "./split-gate.js";
import { accountForSetups } from "./setup-account.js";

const setupRules = [mixed, leftover, secretMismatch, danglingCa];
const patchRules = [splitGate, noRollout];

export default defineFamily({
  name: "certs",
  needs: ["certSetups", "certPatches"],
  rules: [...setupRules, ...patchRules],
  *account(facts, settings) {
    yield* accountForSetups(facts, settings, setupRules);
    yield* accountForPatches(facts, settings, patchRules);
  },
});
