import { defineFamily } from "../../src/model/index.js";
import { account } from "./account.js";
import invalidAllowlist from "./invalid-allowlist.js";
import noAllowlist from "./no-allowlist.js";
import obsolete from "./obsolete.js";
import riskyKind from "./risky-kind.js";
import unscoped from "./unscoped.js";

export default defineFamily({
  name: "prune",
  needs: ["pruneSites"],
  rules: [noAllowlist, unscoped, invalidAllowlist, riskyKind, obsolete],
  account,
});
