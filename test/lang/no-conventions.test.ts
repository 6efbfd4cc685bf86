import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../src/model/index.js";

// Helm's own `.Cert` field and Kubernetes' own CertificateSigningRequest are part of their languages.
const CONVENTION = /paus|prun|wrangler|finalizer|cluster-?api|(?<!\.)cert(?!ain|ificateSigningRequest|ificates\|)/i;

test("nothing under src/lang names a convention, so that every family can use it", () => {
  const paths = readdirSync(packageFile("src/lang"), { recursive: true, encoding: "utf8" });
  const sources = paths.filter((path) => path.endsWith(".ts"));
  const mentions = sources.flatMap((path) => {
    const lines = readFileSync(packageFile(`src/lang/${path}`), "utf8").split("\n");
    return lines.filter((line) => CONVENTION.test(line)).map((line) => `${path}: ${line.trim()}`);
  });
  expect(sources).not.toEqual([]);
  expect(mentions).toEqual([]);
});
