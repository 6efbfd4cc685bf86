import { expect, test } from "vitest";
import { reportOn } from "../support/trees.js";

const FAULT = "kubectl apply --prune -l app=a -f .";
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");
const go = (body) => `package a\nimport "os/exec"\nfunc f() {\n${body}\nexec.Command("kubectl", a...)\n}\n`;

test.each([
  ["a variable that doubles", "a.sh", `A=ab\n${lines(60, () => "A=$A$A")}\n${FAULT} $A`],
  ["an array that doubles", "a.sh", `A=(a)\n${lines(60, () => 'A+=("${A[@]}")')}\n${FAULT}`],
  ["nested loops", "a.sh", `${lines(30, () => "for a in 1 2 3; do")}\n${FAULT}\n${lines(30, () => "done")}`],
  ["deep nesting", "a.sh", `${lines(200, () => "if a; then")}\n${FAULT}\n${lines(200, () => "fi")}`],
  ["unclosed brackets", "a.sh", `${"$((".repeat(100_000)}\n${FAULT}`],
  ["brace expansions", "a.sh", `${FAULT} ${"{a,b}".repeat(60)}`],
  ["an eval of itself", "a.sh", `A='eval "$A"'\neval "$A"\n${FAULT}`],
  [
    "make variables that double",
    "Makefile",
    `${lines(60, (n) => `A${n} = $(A${n + 1})$(A${n + 1})`)}\na:\n\t${FAULT} $(A0)`,
  ],
  ["just variables that double", "justfile", `a := "ab"\n${lines(60, () => "a := a + a")}\nb:\n  ${FAULT}`],
  ["an ENV that doubles", "Dockerfile", `FROM a\nENV A=ab\n${lines(60, () => "ENV A=$A$A")}\nRUN ${FAULT}`],
  [
    "YAML variables that double",
    "a.yaml",
    `env:\n  A0: ab\n${lines(60, (n) => `  A${n + 1}: $A${n}$A${n}`)}\nrun: ${FAULT}`,
  ],
  [
    "nested loops in Go",
    "a.go",
    go(`a := []string{"--prune", "-l"}\n${lines(30, () => "for range a {")}\n${lines(30, () => "}")}`),
  ],
])("%s is past a limit, and hides no other fault", async (_, path, text) => {
  const { findings } = await reportOn({ [path]: text, "other.sh": FAULT }, {});
  const raised = findings.map((finding) => `${finding.rule} ${finding.path}`);
  expect(raised).toEqual(expect.arrayContaining([`ctrlvet/unchecked ${path}`, "prune/no-allowlist other.sh"]));
});

test.each([
  ["a script that sources itself", "a.sh", `. ./a.sh\n${FAULT}`],
  [
    "a Go slice that doubles",
    "a.go",
    go(`b := []string{"-v=1"}\n${lines(60, () => "b = append(b, b...)")}\na := []string{"apply", "--prune", "-l=a"}`),
  ],
  ["a recursive function", "a.sh", `f() { f; ${FAULT}; }\nf`],
  ["a Makefile that includes itself", "Makefile", `include Makefile\nA = $(A)\na:\n\t${FAULT} -n $(A)`],
  ["a long script", "a.sh", `log() { echo "$*"; }\n${lines(3000, (n) => `[ -e a ] && log "step ${n}" $A`)}\n${FAULT}`],
  ["forty optional flags", "a.sh", `A=()\n${lines(40, (n) => `[ -e a ] && A+=(--v=${n})`)}\n${FAULT} "\${A[@]}"`],
])("%s is within the limits", async (_, path, text) => {
  const { findings, skipped } = await reportOn({ [path]: text });
  expect(findings).toMatchObject([{ rule: "prune/no-allowlist", path }]);
  expect(skipped).toEqual([]);
});

test("a syntax error is listed, never gates, and leaves what precedes it judged", async () => {
  const { findings, skipped } = await reportOn({ "a.sh": `${FAULT}\necho "unclosed\n${FAULT} --all\n` }, {});
  expect(findings).toMatchObject([{ rule: "prune/no-allowlist", line: 1 }]);
  expect(skipped).toMatchObject([{ path: "a.sh", reason: expect.stringContaining("does not parse as shell") }]);
});

test("a huge data file does not gate a change to a repository that prunes", async () => {
  const script = { "deploy.sh": `${FAULT} --prune-allowlist=apps/v1/Deployment` };
  const { findings } = await reportOn({ ...script, "data.json": `"${"A sentence. ".repeat(800_000)}"` }, script);
  expect(findings).toEqual([]);
});
