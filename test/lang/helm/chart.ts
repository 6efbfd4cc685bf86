import { ChartRenderer, chartsOf, DocumentReader } from "../../../src/lang/helm/index.js";
import { UNKNOWN } from "../../../src/model/index.js";
import { scanOf } from "../../support/helm-oracle.js";
import { treeOf } from "../../support/trees.js";

export const CHART = { "Chart.yaml": "apiVersion: v2\nname: kiln\nversion: 0.1.0\n" };

export function variantsOf(files, topics = []) {
  const scan = scanOf(treeOf({ ...CHART, ...files }));
  const renderer = new ChartRenderer(scan, chartsOf(scan).load(""));
  const { baseline } = renderer;
  const others = renderer.variants(topics).renders;
  return { baseline, others, documents: new DocumentReader(scan).read(baseline).documents };
}

/** One template's output, with `?` for what is unknown, or why it has none. */
export function render(template, values = "") {
  const { outputs, failures } = variantsOf({ "templates/t.yaml": template, "values.yaml": values }).baseline;
  return failures[0]
    ? `${failures[0].cause} at line ${failures[0].at.line}`
    : outputs[0].text.text.replaceAll(UNKNOWN, "?");
}
