import type { Family, Rule } from "../src/model/index.js";
import certs from "./certs/index.js";
import ctrlvet from "./ctrlvet/index.js";
import finalizer from "./finalizer/index.js";
import pause from "./pause/index.js";
import prune from "./prune/index.js";
import rbac from "./rbac/index.js";
import wiring from "./wiring/index.js";

/** They run in this order. ctrlvet stays last, since it reports the limits that the others ran into. */
export const families: readonly Family[] = [pause, certs, prune, rbac, wiring, finalizer, ctrlvet];

export const rules: readonly Rule[] = families.flatMap((family) => family.rules);
