export { build } from "./build.js";
export { HASH_SUFFIX } from "./generators.js";
export { isKustomization, kustomizationIn, outlineOf, parseKustomization } from "./kustomization.js";
