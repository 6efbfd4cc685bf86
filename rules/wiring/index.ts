import { defineFamily } from "../../src/model/index.js";
import contractLabel, { judgeContractLabels } from "./contract-label.js";
import crdNotShipped, { judgeShipping } from "./crd-not-shipped.js";
import scheme, { judgeSchemes } from "./scheme.js";
import { entriesOf } from "./verdict.js";
import webhookNotServed, { judgeServing } from "./webhook-not-served.js";
import webhookTarget, { judgeTargets } from "./webhook-target.js";

const JUDGES = [judgeSchemes, judgeShipping, judgeTargets, judgeServing, judgeContractLabels];

export default defineFamily({
  name: "wiring",
  needs: ["ownKinds", "reconciledKinds", "schemeUses", "webhookRoutes", "wiredInstalls"],
  rules: [scheme, crdNotShipped, webhookTarget, webhookNotServed, contractLabel],
  account: (facts) => entriesOf(JUDGES.map((judge) => judge(facts))),
});
