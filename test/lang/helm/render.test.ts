// What Helm itself can confirm is in test/integration/helm.test.ts. This is the rest.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { describeSetting } from "../../../src/lang/helm/index.js";
import { nodeAt } from "../../../src/lang/yaml/index.js";
import { reportOn } from "../../support/trees.js";
import { CHART, render, variantsOf } from "./chart.js";

describe("unknown values", () => {
  test.each([
    ['{{ printf "%s-tls" (randAlpha 4) | upper | quote }}', '"?-TLS"'],
    ['{{ printf "%s-tls" (randAlpha 4) | trunc 3 }}', "?"],
    ['{{ (lookup "v1" "Secret" "a" "b").data.key | default "x" }}', "?"],
    ['{{ include "elsewhere" . }} {{ newFunction 1 }}', "? ?"],
    ['{{ dict "a" now | toYaml }}', "a: ?"],
    ['{{ (merge (dict "a" 1) (lookup "v1" "Secret" "a" "b")).b }}', "?"],
    ['{{ required "give it" .Values.name }}', "?"],
    ['{{ if (genCA "ca" 1).Cert }}set{{ end }}', "set"],
  ])("%s", (template, output) => expect(render(template)).toBe(output));
});

describe("a template that failures says cause and where", () => {
  test.each([
    ["a\n{{ if .Values.a }}", "syntax at line 2"],
    ["\n\n{{ 'a }}", "syntax at line 3"],
    ["{{ (1 }}", "syntax at line 1"],
    ["{{ end }}", "syntax at line 1"],
    ["\n{{ .Values.a.b }}", "broken at line 2"],
    ["{{ $nobody }}", "broken at line 1"],
    ['{{ define "x" }}\n{{ fail "no" }}{{ end }}\n{{ include "x" . }}', "refused at line 2"],
  ])("%j", (template, outcome) => expect(render(template)).toBe(outcome));
});

describe("limits", () => {
  const doubling = (step) => `{{ $x := ${step[0]} }}{{ range until 200 }}{{ $x = ${step[1]} }}{{ end }}`;
  test.each([
    ["recursion", '{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}'],
    ["recursion through tpl", "{{ tpl .Values.self . }}"],
    ["a huge range", "{{ range 9000000000000 }}{{ end }}"],
    ["a huge list", "{{ until 9000000000 }}"],
    ["nested ranges", "{{ range until 999 }}{{ range until 999 }}{{ range until 999 }}x{{ end }}{{ end }}{{ end }}"],
    ["a huge repeat", '{{ repeat 9000000000 "x" }}'],
    ["a huge indent", '{{ indent 9000000000 "x" }}'],
    ["a huge width", '{{ printf "%9000000000s" "x" }}'],
    ["a doubling string", doubling(['"x"', "print $x $x"])],
    ["a doubling list", doubling(["list 1", "concat $x $x"])],
    ["a list that shares its parts", `${doubling(["list", "list $x $x"])}{{ toYaml $x }}`],
    ["a map that holds itself", '{{ $d := dict }}{{ $_ := set $d "d" $d }}{{ toJson $d }}'],
    ["a squaring replace", '{{ $x := repeat 100000 "x" }}{{ replace "x" $x $x }}'],
    ["deep blocks", "{{ if 1 }}".repeat(5000) + "{{ end }}".repeat(5000)],
    ["deep parentheses", `{{ ${"(".repeat(5000)}1${")".repeat(5000)} }}`],
  ])("%s", (_, template) => expect(render(template, 'self: "{{ tpl .Values.self . }}"')).toBe("limit at line 1"));

  test("a pattern can't backtrack", () => {
    expect(render('{{ regexMatch "^(a+)+$" (printf "%s!" (repeat 100 "a")) }}')).toBe("false");
  });

  test("charts that depend on each other in a circle", () => {
    const metadata = `${CHART["Chart.yaml"]}dependencies: [{name: kiln, repository: "file://."}]`;
    expect(variantsOf({ "Chart.yaml": metadata }).baseline.failures).toMatchObject([
      { path: "Chart.yaml", cause: "limit" },
    ]);
  });

  test("a change that puts a template past a limit is not passed unseen", async () => {
    const base = { ...CHART, "templates/a.yaml": "# need-a-cert.cattle.io\n" };
    const { findings } = await reportOn({ ...base, "templates/b.yaml": "{{ range 9000000000 }}{{ end }}" }, base);
    expect(findings).toMatchObject([{ rule: "ctrlvet/unchecked", path: "templates/b.yaml" }]);
  });

  test("no file outside the chart can be read, and no key reaches a prototype", () => {
    expect(
      render('{{ .Files.Get "../x" }}|{{ .Values.constructor }}|{{ .Values.__proto__.a }}', "__proto__: {a: 1}"),
    ).toBe("||1");
  });
});

describe("source lines", () => {
  const { documents } = variantsOf({
    "values.yaml": "# comment\nextra:\n  z: 1\n  y: '{{ .Chart.Name }}'\n",
    "files/more.yaml": "{{/* comment */}}\nfromFile: 1\n",
    "templates/_helpers.tpl": '{{ define "helper" }}\n\nfirst: 1\n{{ "second" }}: 2\n{{ end }}',
    "templates/t.yaml": [
      "{{- /* two",
      "lines */ -}}",
      "data:",
      '  {{- include "helper" . | trim | nindent 2 }}',
      "  {{- tpl (toYaml .Values.extra) . | nindent 2 }}",
      '{{ tpl (.Files.Get "files/more.yaml") . | indent 2 }}',
      "  {{- if false }}",
      "  never: 1",
      "  {{- end }}",
      "  last: {{ 1 }}",
      "---",
      "data: {other: 1}",
    ].join("\n"),
  });

  test.each([
    [0, "first", "templates/_helpers.tpl:3"],
    [0, "second", "templates/_helpers.tpl:4"],
    [0, "z", "values.yaml:3"],
    [0, "y", "values.yaml:4"],
    [0, "fromFile", "files/more.yaml:2"],
    [0, "last", "templates/t.yaml:10"],
    [1, "other", "templates/t.yaml:12"],
  ])("document %i, %s", (index, key, place) => {
    const { path, line } = nodeAt(documents[index].node, "data").entries.get(key);
    expect(`${path}:${line}`).toBe(place);
  });
});

describe("doubt", () => {
  const HAS = '(.Capabilities.APIVersions.Has "x/v1")';
  test.each([
    [`a: 1\n{{ if not ${HAS} }}---\nb: 1\n---\n{{ end }}c: 1`, [false, true, false]],
    [`a: 1\n{{ if ${HAS} }}b: 1{{ end }}\n---\nc: 1`, [true, false]],
    [`a: 1\n{{ if ${HAS} }}---\nkind: B{{ end }}`, [false]],
    [`{{ $x := 1 }}{{ if ${HAS} }}{{ $x = 2 }}{{ end }}a: 1\n---\nb: {{ $x }}`, [false, true]],
    [`{{ define "h" }}{{ if ${HAS} }}y{{ end }}{{ end }}a: 1\n---\nb: "{{ include "h" . }}"`, [false, true]],
    [`{{ $d := dict }}{{ if not ${HAS} }}{{ $_ := set $d "k" 1 }}{{ end }}a: {{ toJson $d }}`, [true]],
    [`{{ $d := dict }}{{ if ${HAS} }}{{ $_ := set $d "k" 1 }}{{ end }}a: {{ toJson $d }}`, [true]],
    ['{{ if semverCompare ">=1.20-0" .Capabilities.KubeVersion.Version }}a: 1{{ end }}', [true]],
    [`{{ if and .Values.off ${HAS} }}b: 1{{ else }}a: 1{{ end }}`, [false]],
  ])("%j", (template, doubts) => {
    expect(variantsOf({ "templates/t.yaml": template }).documents.map(({ uncertain }) => uncertain)).toEqual(doubts);
  });
});

describe("variants", () => {
  const tried = (template, values) =>
    variantsOf({ "templates/t.yaml": template, "values.yaml": values }, [/topic/]).others.map(({ settings }) =>
      settings.map(describeSetting).join(" "),
    );

  test("only what guards the topic is varied, singles first", () => {
    const template =
      'a: {{ if .Values.a }}topic{{ end }}\nb: {{ if .Values.b }}other{{ end }}\nc: {{ if eq .Values.c "y" }}topic{{ end }}';
    expect(tried(template, "{a: true, b: true, c: x}")).toEqual(["a=false", "c=y", "a=false c=y"]);
  });

  test("there are at most 32", () => {
    const names = Array.from({ length: 20 }, (_, index) => `v${index}`);
    const template = names.map((name) => `{{ if .Values.${name} }}topic{{ end }}`).join("");
    expect(tried(template, names.map((name) => `${name}: false`).join("\n"))).toHaveLength(32);
  });

  test("what a template changes in the values doesn't reach the next render", () => {
    const template = '{{ if .Values.a }}topic{{ end }}{{ .Values.seen }}{{ $_ := set .Values "seen" 1 }}';
    const { others } = variantsOf({ "templates/t.yaml": template, "values.yaml": "a: false" }, [/topic/]);
    expect(others[0].outputs[0].text.text).toBe("topic");
  });
});

describe("properties", () => {
  const SEEDED = { seed: 7, numRuns: 400 };
  const operand = fc.constantFrom(
    ...'. $ .Values .Values.a .Values.l 0 -1 2.5 "a" "%s" "" nil true now list dict .Files'.split(" "),
  );
  const name = fc.constantFrom(
    ..."and eq lt index slice len printf quote toYaml fromYaml toJson tpl include merge set dig pick has uniq join split splitn trunc substr indent repeat regexFind regexSplit semver semverCompare div round until required default ternary .Files.Glob .Files.Get".split(
      " ",
    ),
  );
  const call = fc.tuple(name, fc.array(operand, { maxLength: 3 })).map(([head, args]) => [head, ...args].join(" "));
  const action = fc.oneof(
    call.map((text) => `{{ ${text} }}`),
    fc
      .tuple(fc.constantFrom("if", "with", "range"), call)
      .map(([word, text]) => `{{ ${word} ${text} }}{{ . }}{{ else }}b{{ end }}`),
  );
  const VALUES = "{a: {b: c}, l: [1, {d: null}]}";

  test("no call crashes", () => {
    fc.assert(
      fc.property(action, (template) => typeof render(template, VALUES) === "string"),
      { ...SEEDED, numRuns: 3000 },
    );
  });

  test("no text crashes the parser", () => {
    const scrap = fc.constantFrom(
      ..."{{ }} {{- -}} /* */ \" ` ' ( ) | := , $x .a if else end range define 1 \\".split(" "),
      " ",
      "\n",
    );
    fc.assert(
      fc.property(fc.array(scrap), (scraps) => typeof render(scraps.join("")) === "string"),
      SEEDED,
    );
  });

  test("comments change nothing", () => {
    fc.assert(
      fc.property(fc.array(action, { maxLength: 3 }), (actions) => {
        expect(render(actions.join("{{/* }} {{ */}}"), VALUES)).toBe(render(actions.join(""), VALUES));
      }),
      SEEDED,
    );
  });
});
