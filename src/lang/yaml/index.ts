export * from "./manifests.js";
export * from "../../model/yaml-node.js";
export * from "./parse.js";
export * from "../../model/yaml-query.js";
export * from "./scalar-lines.js";
