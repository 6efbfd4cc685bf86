import { defineFamily } from "../../src/model/index.js";
import { account } from "./account.js";
import addedWhileDeleting from "./added-while-deleting.js";
import late from "./late.js";
import lostError from "./lost-error.js";
import stuck from "./stuck.js";

export default defineFamily({
  name: "finalizer",
  needs: ["finalizerUses"],
  rules: [late, stuck, addedWhileDeleting, lostError],
  account,
});
