export * from "./links.js";
export * from "./repository.js";
export * from "./tables.js";
export * from "./totals.js";
