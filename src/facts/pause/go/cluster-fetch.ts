import { leadingTo } from "../../../lang/go/index.js";

/** Judged by text alone, before the function is parsed. */
export const mayFetchCluster = leadingTo((func) => func.mentions(/Get\w*Cluster\w*\(|\.Cluster(\{|\n|\)\n)/));
