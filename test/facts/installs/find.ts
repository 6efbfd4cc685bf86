import { RecordingScan } from "../../../src/engine/scan.js";
import { findInstalls } from "../../../src/facts/installs/index.js";
import { DEFAULT_CONFIG } from "../../../src/model/index.js";
import { treeOf } from "../../support/trees.js";

export const CHART = "apiVersion: v2\nname: kiln\nversion: 0.1.0\n";

export const scanOf = (files) => new RecordingScan(treeOf(files), DEFAULT_CONFIG, () => false);

export const installsIn = (files, markers?) => findInstalls(scanOf(files), markers);

/** One YAML document on each line, so that line N + 1 holds object N. */
export const documents = (...objects) => objects.map((object) => `--- ${JSON.stringify(object)}\n`).join("");

export const deployment = (serviceAccountName?) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "manager" },
  spec: { template: { spec: { serviceAccountName, containers: [{ name: "manager", image: "kiln:dev" }] } } },
});
