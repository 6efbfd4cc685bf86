import { readdirSync, readFileSync } from "node:fs";
import { packageFile } from "../../src/model/index.js";
import { parseTxtar, under } from "./txtar.js";

const WANT = /^(\S+\/\S+) +(\S+)(?: +(error|warning|note))?(?: +(.+))?$/;

/** Every `rules/FAMILY/NAME.cases/*.txtar`. docs/adding-a-rule.md describes the format. */
export function loadCases() {
  return readdirSync(packageFile("rules"), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".txtar"))
    .sort()
    .map((path) => parseCase(path.replaceAll("\\", "/"), readFileSync(packageFile(`rules/${path}`), "utf8")));
}

/** For each parser that is loaded late, a case without a base that has an error in its language. */
export function caseForEachParser() {
  const cases = loadCases().filter(({ base }) => !base);
  return [".go", ".ts", ".sh", ".yaml"].map((extension) =>
    cases.find(({ wants }) => wants.some(({ text }) => text.includes(`${extension} error`))),
  );
}

export function parseCase(name: string, text: string) {
  const { header, files } = parseTxtar(text);
  const values = (field: string) => [...header.matchAll(new RegExp(`^${field}: +(.*?) *$`, "gm"))].map(([, v]) => v);
  if (values("want").length === 0) throw new Error(`${name} has no want: line`);

  const wants = values("want").flatMap((want) => (want === "none" ? [] : [parseWant(name, want)]));
  const isChange = Object.keys(files).some((path) => path.startsWith("head/"));
  const plain = Object.fromEntries(Object.entries(files).filter(([path]) => !path.startsWith("fixed/")));
  return {
    name,
    rule: name.replace(/\.cases\/.*/, ""),
    head: isChange ? under(files, "head/") : plain,
    base: isChange ? under(files, "base/") : undefined,
    fixed: under(files, "fixed/"),
    wants,
    tolerated: values("may"),
    named: [...wants.map(({ rule }) => rule), ...values("may"), ...values("quiet")],
    checked: values("checked"),
    lapsed: values("lapsed"),
    skipped: values("skipped"),
    says: values("says"),
  };
}

function parseWant(name: string, text: string) {
  const [, rule, places, severity, subject] = WANT.exec(text) ?? [];
  if (!rule) throw new Error(`${name} has a malformed line: want: ${text}`);
  return {
    text,
    rule,
    isMetBy: (finding) =>
      finding.rule === rule &&
      places.split("|").some((place) => place === finding.path || place === `${finding.path}:${finding.line}`) &&
      (severity ? finding.severity === severity : finding.severity !== "note") &&
      (subject === undefined || finding.subject === subject),
  };
}
