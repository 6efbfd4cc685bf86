import fc from "fast-check";
import { expect, test } from "vitest";
import { reportOn } from "../support/trees.js";

const HALVES = `package convert
const A, B, C = "a", "b", "c"
func Restart(all map[string]string) { all["kubectl.kubernetes.io/restartedAt"] = "now" }
func add(all map[string]string) { all["need-a-cert.cattle.io/secret-name"] = "tls" }
func drop(all map[string]string) { delete(all, "cert-manager.io/inject-ca-from") }
`;

const moduleWith = (body) => ({
  "go.mod": "module example.com/kiln\n",
  "convert.go": `${HALVES}func Convert(all map[string]string) {\n${body}\n}\n`,
});

/** Go source, and its value when the gates are set as the bits of a number. */
const { condition } = fc.letrec((tie) => ({
  gate: fc.nat(2).map((bit) => ({ go: `gates.Enabled(${"ABC"[bit]})`, holds: (bits) => Boolean(bits & (1 << bit)) })),
  not: tie("condition").map((a) => ({ go: `!(${a.go})`, holds: (bits) => !a.holds(bits) })),
  joined: fc.tuple(tie("condition"), fc.boolean(), tie("condition")).map(([a, both, b]) => ({
    go: `(${a.go} ${both ? "&&" : "||"} ${b.go})`,
    holds: (bits) => (both ? a.holds(bits) && b.holds(bits) : a.holds(bits) || b.holds(bits)),
  })),
  condition: fc.oneof({ maxDepth: 3 }, tie("gate"), tie("not"), tie("joined")),
}));

const removal = fc.constantFrom(
  (test) => `if ${test} {\ndrop(all)\n}`,
  (test) => `if !(${test}) {\n// a comment\n\n} else {\ndrop(all)\n}`,
  (test) => `on := ${test}\nif !on {\nreturn\n}\ndrop(all)`,
  (test) => `step := func(map[string]string) {}\nif ${test} {\nstep = drop\n}\nlib.Run(step)`,
  (test) => `switch {\ncase !(${test}):\ndefault:\ndrop(all)\n}`,
);

test("the verdict on two conditions follows from their values, however they are spelled", async () => {
  const property = fc.asyncProperty(condition, condition, removal, async (adds, removes, spell) => {
    const rows = [0, 1, 2, 3, 4, 5, 6, 7];
    fc.pre(rows.some(adds.holds) && rows.some(removes.holds));
    const alone = (one, other) => rows.some((bits) => one.holds(bits) && !other.holds(bits));
    const expected = alone(adds, removes) ? ["error"] : alone(removes, adds) ? ["warning"] : [];
    const { findings } = await reportOn(moduleWith(`if ${adds.go} {\nadd(all)\n}\n${spell(removes.go)}`));
    expect(findings.map(({ severity }) => severity)).toEqual(expected);
  });
  await fc.assert(property, { seed: 7, numRuns: 100 });
});

const times = (count, write) => Array.from({ length: count }, (_, index) => write(index)).join("");

test("gates and guards that decide nothing, or the same for both halves, don't hide a split", async () => {
  const others = times(40, (index) => `if gates.Enabled("other${index}") {\nlib.Start(${index})\n}\n`);
  const guards = times(10, (index) => `if !lib.IsReady(${index}) {\nreturn\n}\n`);
  const halves = "if gates.Enabled(A) {\nadd(all)\n}\nif gates.Enabled(B) {\ndrop(all)\n}\n";
  const { findings } = await reportOn(moduleWith(others + guards + halves + others));
  expect(findings).toMatchObject([{ severity: "error", message: expect.stringContaining("With A on and B off,") }]);
});

test("more combinations of switches than are followed give unknown", async () => {
  const adds = times(12, (index) => `if gates.Enabled("gate${index}") {\nadd(all)\n}\n`);
  const { findings, checked } = await reportOn(moduleWith(`${adds}if gates.Enabled(B) {\ndrop(all)\n}`));
  expect(findings).toEqual([]);
  expect(checked).toMatchObject([{ state: "unknown", why: expect.stringContaining("the callers of") }]);
});

test("a caller with too many conditions can't part halves that one function holds", async () => {
  const calls = times(12, (index) => `if gates.Enabled("gate${index}") {\nboth(all)\n}\n`);
  const both = `all["need-a-cert.cattle.io/secret-name"] = "tls"\ndelete(all, "cert-manager.io/inject-ca-from")`;
  const { checked } = await reportOn(moduleWith(`${calls}}\nfunc both(all map[string]string) {\n${both}`));
  expect(checked).toMatchObject([{ subject: "both", state: "conforms" }]);
});

test("a conversion that is too deep to follow is listed, and gates the change that made it so", async () => {
  const chain = times(400, (index) => `func step${index}(key string) {\nstep${index + 1}(key)\n}\n`);
  const deep = moduleWith(`add(all)\ndrop(all)\nstep0("cert-manager.io/inject-ca-from")\n}\n${chain}func end() {`);
  const { findings, skipped } = await reportOn(deep, moduleWith("add(all)\ndrop(all)"));
  expect(findings).toMatchObject([{ rule: "ctrlvet/unchecked" }]);
  expect(skipped).toMatchObject([{ path: "convert.go", reason: expect.stringContaining("limit") }]);
});
