import { expect, test } from "vitest";
import { reportOn } from "../support/trees.js";

const service = (n) =>
  `{apiVersion: v1, kind: Service, metadata: {name: s${n}, annotations: {need-a-cert.cattle.io/secret-name: tls}}}`;
const certificate = (n) =>
  `{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: c${n}}, spec: {secretName: tls}}`;
const many = (length, object) => Array.from({ length }, (_, n) => `---\n${object(n)}\n`).join("");

test.each([
  ["wrangler Services", many(201, service)],
  ["pairs", many(150, service) + many(1500, certificate)],
])("a unit with too many %s gates the change, and hides no other", async (cause, text) => {
  const files = { "huge/install.yaml": text, "small/install.yaml": many(1, service) + many(1, certificate) };
  const { findings, skipped } = await reportOn(files, {});
  expect(skipped).toMatchObject([{ path: "huge/install.yaml", reason: expect.stringContaining(cause) }]);
  expect(findings.map(({ rule, path }) => `${rule} ${path}`).sort()).toEqual([
    "certs/mixed small/install.yaml",
    "ctrlvet/unchecked huge/install.yaml",
  ]);
});
