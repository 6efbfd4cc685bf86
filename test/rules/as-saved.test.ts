import { loadAll, dump } from "js-yaml";
import { describe, expect, test } from "vitest";
import { review } from "../../src/engine/index.js";
import { remember } from "../../src/model/index.js";
import { loadCases } from "../support/cases.js";
import { selectRules } from "../support/rule-selection.js";

const cases = loadCases().filter(({ wants }) => wants.length > 0);
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
const mapFiles = (files, change) => files && Object.fromEntries(Object.entries(files).map(change));
const summary = ({ findings }) =>
  findings.map(({ rule, severity, path, line }) => `${severity} ${rule} ${path}:${line}`);

const reportOn = async ({ rule, named, head, base }, resave = (files) => files) =>
  review(await selectRules(rule, named).changeOf(resave(head), resave(base)));
const originals = new Map();
const originalReport = (example) => remember(originals, example, () => reportOn(example));

const ENCODINGS = {
  "CRLF and a BOM": (text) => `\uFEFF${text.replace(/\r?\n/g, "\r\n")}`,
  "UTF-16 without a final newline": (text) => utf16(text.replace(/\n$/, "")),
};

describe.each(Object.entries(ENCODINGS))("saved as %s, config included", (_, save) => {
  test.each(cases.map((example) => [example.name, example]))("%s has the same findings", async (_, example) => {
    const resave = (files) => mapFiles(files, ([path, text]) => [path, save(text)]);
    expect(summary(await reportOn(example, resave))).toEqual(summary(await originalReport(example)));
  });
});

describe("under a folder with spaces and accents, below a line of wide characters", () => {
  const FOLDER = "mon opérateur/";
  const commentFor = (path) => (/\.(go|[jt]s)$/.test(path) ? "//" : /\.(ya?ml|sh)$/.test(path) ? "#" : undefined);
  // What is found by its place at the top of the repository can't be moved.
  const movable = cases.filter(({ head }) => !Object.keys(head).some((path) => path.startsWith(".")));

  test.each(movable.map((example) => [example.name, example]))("%s has them a line lower", async (_, example) => {
    const isMarked = (path) => commentFor(path) && !example.head[path]?.startsWith("#!");
    const move = (files) =>
      mapFiles(files, ([path, text]) => [
        FOLDER + path,
        isMarked(path) ? `${commentFor(path)} © 日本語 😀\n${text}` : text,
      ]);
    const { findings } = await originalReport(example);
    const expected = findings.map(({ rule, path, line }) => ({
      rule,
      path: FOLDER + path,
      line: rule === "ctrlvet/unchecked" ? line : line + (isMarked(path) ? 1 : 0),
    }));
    expect((await reportOn(example, move)).findings).toMatchObject(expected);
  });
});

describe("a manifest", () => {
  const objects = loadAll(`
apiVersion: v1
kind: Service
metadata: { name: hook, namespace: ns, annotations: { need-a-cert.cattle.io/secret-name: tls } }
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: { name: serving, namespace: ns }
spec: { secretName: tls }
`);
  const list = { apiVersion: "v1", kind: "List", items: objects };

  test.each([
    [
      "as .yml among empty documents",
      "a.yml",
      `---\n---\n# none\n---\n${objects.map((o) => dump(o)).join("...\n---\n")}---\n`,
    ],
    ["in flow style", "a.yaml", objects.map((object) => dump(object, { flowLevel: 0 })).join("---\n")],
    ["as JSON with tabs", "a.json", JSON.stringify(list, null, "\t")],
    ["as JSON on one line, under a name in capitals", "A.JSON", JSON.stringify(list)],
  ])("%s is reported on the annotation's line", async (_, path, text) => {
    const line = text.split("\n").findIndex((content) => content.includes("need-a-cert")) + 1;
    expect(summary(await reportOn({ rule: "certs/mixed", head: { [path]: text } }))).toEqual([
      `error certs/mixed ${path}:${line}`,
    ]);
  });
});
