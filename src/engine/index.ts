export { families, rules } from "../../rules/index.js";
export { ConfigError, configForChange, findConfig, loadConfig } from "./config.js";
export { applyEdits } from "./edits.js";
export { rulesOf } from "./families.js";
export { rulebookOf } from "./rulebook.js";
export { repair } from "./repair.js";
export { review, type Change } from "./review.js";
export { lineToWaiveAbove } from "./waiver-placement.js";
