import { loadAll, dump } from "js-yaml";
import { describe, expect, test } from "vitest";
import { review } from "../../src/engine/index.js";
import { loadCases } from "../support/cases.js";
import { selectRules, UNCHECKED } from "../support/rule-selection.js";

const summary = ({ findings }) =>
  findings.map(({ rule, severity, path, line }) => `${severity} ${rule} ${path}:${line}`);

const reportOn = async ({ rule, named, head, base }, resave = (files) => files) =>
  review(await selectRules(rule, named).changeOf(resave(head), base && resave(base)));

const commentFor = (path) => (/\.(go|[jt]s)$/.test(path) ? "//" : /\.(ya?ml|sh)$/.test(path) ? "#" : undefined);
const isOnWholeFile = ({ rule, path }) => rule === UNCHECKED || path.endsWith("Chart.yaml");
const withCrlf = (text) => text.replace(/\r?\n/g, "\r\n");

/** Each case is replayed once, with every oddity together. Decoding has one home, so the cases take turns at these. */
const ENCODINGS = [
  (text) => `\uFEFF${withCrlf(text)}`,
  (text) => Buffer.from(`\uFEFF${withCrlf(text.replace(/\n$/, ""))}`, "utf16le"),
];

describe("with CRLF and a BOM, in a folder with spaces and accents, below a line of wide characters", () => {
  const cases = loadCases().filter(({ wants }) => wants.length > 0);

  test.each(cases.map((example) => [example.name, example]))(
    "%s has its findings a line lower",
    async (name, example) => {
      const encode = ENCODINGS[name.length % ENCODINGS.length];
      // A config or a workflow is found by its place at the top of the repository, and can't be moved.
      const isMovable = !Object.keys({ ...example.base, ...example.head }).some((path) => path.startsWith("."));
      const folder = isMovable ? "mon opérateur/" : "";
      const getsComment = (path) => commentFor(path) && !example.head[path]?.startsWith("#!");
      const resaveFile = ([path, text]) => [
        folder + path,
        encode(getsComment(path) ? `${commentFor(path)} © 日本語 😀\n${text}` : text),
      ];

      const { findings } = await reportOn(example);
      const expected = findings.map((finding) => ({
        ...finding,
        path: folder + finding.path,
        line: finding.line + (getsComment(finding.path) && !isOnWholeFile(finding) ? 1 : 0),
      }));
      const resaved = await reportOn(example, (files) => Object.fromEntries(Object.entries(files).map(resaveFile)));
      expect(summary(resaved)).toEqual(summary({ findings: expected }));
    },
  );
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
