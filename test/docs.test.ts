import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { loadConfig } from "../src/engine/index.js";
import { DEFAULT_CONFIG, packageFile, SourceFile } from "../src/model/index.js";
import { renderText } from "../src/report/text.js";
import { operator } from "./support/operator.js";
import { reportOn, treeOf } from "./support/trees.js";

const read = (path) => readFileSync(packageFile(path), "utf8");
const prose = (path) => read(path).replace(/^ *(`{3,})[^]*?^ *\1$/gm, "");
const pagesIn = (folder) =>
  readdirSync(packageFile(folder), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".md"))
    .map((path) => join(folder, path));

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (path) =>
  [...prose(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(["README.md", "CONTRIBUTING.md", ...pagesIn("docs"), ...pagesIn("rules")])(
  "every link in %s leads somewhere",
  (page) => {
    const links = [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)];
    const broken = links.filter(([, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return !existsSync(packageFile(target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  },
);

const firstConfigIn = (page) => loadConfig(SourceFile.of(page, /^```yaml\n([^]*?)^```/m.exec(read(page))[1]));

test("the documented defaults are the real ones", async () => {
  expect({ ...(await firstConfigIn("docs/config.md")), sources: undefined }).toEqual(DEFAULT_CONFIG);
});

test("the strict config for adopters is valid", async () => {
  expect(await firstConfigIn("docs/adopting.md")).toMatchObject({
    pause: { require: "all" },
    certs: { exclusive: true },
  });
});

test("the architecture's reconciler gets the finding that the page follows", async () => {
  const [, method] = /^```go\n([^]*?)^```/m.exec(read("docs/architecture.md"));
  const { findings } = await reportOn({
    "go.mod": "module example.com/m",
    "api/v1/types.go": `// +groupName=infrastructure.cluster.x-k8s.io
package v1
type KilnMachine struct{}`,
    "kiln.go": `package m
import (
	"context"
	infrav1 "example.com/m/api/v1"
	"example.net/cloud"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/cluster-api/util"
	"sigs.k8s.io/cluster-api/util/annotations"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)
type KilnReconciler struct { client.Client; Cloud *cloud.Client }
func tokenFor(kiln *infrav1.KilnMachine) *corev1.Secret { return &corev1.Secret{} }
${method}`,
  });
  expect(findings.map(({ rule }) => rule)).toEqual(["pause/late-guard"]);
});

test("the README shows real output", async () => {
  const [, shown] = /^```text\n([^]*?)^```/m.exec(read("README.md"));
  const head = operator({ body: "r.Delete(ctx, &corev1.Secret{})" });
  const report = await reportOn(head, operator());
  expect(renderText(report, { tree: treeOf(head), colour: false, verbose: false })).toContain(shown);
});
