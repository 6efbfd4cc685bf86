// Renders Helm charts without running Helm. docs/understood.md says what is supported.
export { RELEASE } from "./builtins.js";
export { chartsOf, pathIn, type Chart } from "./chart.js";
export { DocumentReader, type RenderedDocument, type RenderedYaml } from "./documents.js";
export type { Render, Failure } from "./render.js";
export { describeSetting } from "./switches.js";
export { TextSources } from "./text-sources.js";
export { ChartRenderer } from "./variants.js";
