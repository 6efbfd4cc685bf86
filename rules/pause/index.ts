import { defineFamily } from "../../src/model/index.js";
import { account } from "./account.js";
import clusterIgnored from "./cluster-ignored.js";
import conditionHidden from "./condition-hidden.js";
import deletion from "./deletion.js";
import lateGuard from "./late-guard.js";
import missing from "./missing.js";
import noResume from "./no-resume.js";

export default defineFamily({
  name: "pause",
  needs: ["reconcilers"],
  rules: [missing, clusterIgnored, noResume, lateGuard, conditionHidden, deletion],
  account,
});
