// What the comparison with the real program can't show: source lines, limits and bad input.
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { RecordingScan } from "../../../src/engine/scan.js";
import { build } from "../../../src/lang/kustomize/index.js";
import { nodeAt, toPlain } from "../../../src/lang/yaml/index.js";
import { DEFAULT_CONFIG } from "../../../src/model/index.js";
import { overlays } from "../../support/overlays.js";
import { treeOf } from "../../support/trees.js";

const SERVICE = "apiVersion: v1\nkind: Service\nmetadata:\n  name: hook\nspec:\n  ports: [{port: 443}]\n";
const seeded = { seed: 1, numRuns: 60 };

function buildTop(files) {
  const tree = treeOf(files);
  return build(new RecordingScan(tree, DEFAULT_CONFIG, () => false), tree.files.get("top/kustomization.yaml"));
}

const overService = (body, files = {}) =>
  buildTop({ "top/kustomization.yaml": `resources: [service.yaml]\n${body}`, "top/service.yaml": SERVICE, ...files });

/** `top` lists `l0`, and each layer the next as `body` says. */
function chain(length, body) {
  const layers = Array.from({ length }, (_, n) => [`l${n}/kustomization.yaml`, body(`../l${n + 1}`)]);
  return { "top/kustomization.yaml": body("../l0"), ...Object.fromEntries(layers) };
}

describe("source lines", () => {
  it("keeps a renamed name where it was written, and puts what a layer adds in that layer", () => {
    const [{ node, writtenName }] = overService("namePrefix: a-\nnamespace: one\npatches:\n- path: patch.yaml\n", {
      "top/patch.yaml": "apiVersion: v1\nkind: Service\nmetadata:\n  name: hook\n  labels:\n    a: b\n",
    }).objects;
    expect(writtenName).toBe("hook");
    expect(nodeAt(node, "metadata", "name")).toMatchObject({ text: "a-hook", path: "top/service.yaml", line: 4 });
    expect(nodeAt(node, "metadata", "namespace")).toMatchObject({ path: "top/kustomization.yaml", line: 3 });
    expect(nodeAt(node, "metadata", "labels", "a")).toMatchObject({ path: "top/patch.yaml", line: 6 });
  });
});

describe("limits", () => {
  const doubling = (entry) => `${entry}\n`.repeat(60);
  const pastLimit = { objects: [], gaps: [{ pastLimit: true }] };

  it("ends a chain that is too long", () => {
    expect(buildTop(chain(500, (next) => `resources: [${next}]`))).toMatchObject(pastLimit);
  });

  it("ends components that double at every layer", () => {
    expect(buildTop(chain(60, (next) => `components: [${next}, ${next}]`))).toMatchObject(pastLimit);
  });

  it("ends a text that doubles with every replacement", () => {
    const entry = "- {source: {kind: Service}, targets: [{select: {}, options: {delimiter: x, index: -1}}]}";
    expect(overService(`replacements:\n${doubling(entry)}`)).toMatchObject(pastLimit);
  });

  it("does not walk what copies have doubled", () => {
    const copies = doubling("    - {op: copy, from: /spec/ports, path: /spec/ports/-}");
    expect(overService(`namePrefix: a-\npatches:\n- target: {}\n  patch: |\n${copies}`).objects).toHaveLength(1);
  });

  it("matches a pattern that would backtrack", () => {
    const body = `patches:\n- {target: {name: "(a+)+b"}, patch: "[{op: remove, path: /spec}]"}`;
    const { objects } = overService(body, { "top/service.yaml": SERVICE.replace("hook", "a".repeat(200)) });
    expect(nodeAt(objects[0].node, "spec")).toBeDefined();
  });
});

describe("bad input", () => {
  it.each([
    ["patches: [{target: {name: '('}, patch: '[]'}]", "( is not a regular expression"],
    ["patches: [{target: {labelSelector: 'a b'}, patch: '[]'}]", "a b is not a selector"],
    ["patches: [{}]", "it has neither a path nor a text"],
    ["patches: [{path: gone.yaml}]", "lists gone.yaml"],
    ["components: [.]", "builds on it in turn"],
    ["generators: [plugin.yaml]", "never run"],
    ["namespace: [", "is not valid YAML"],
  ])("names the cause of %s", (body, cause) => {
    expect(overService(body).gaps.map(({ reason }) => reason)).toEqual([expect.stringContaining(cause)]);
  });

  it("survives any value in any field", () => {
    const words = "path patch target source targets select fieldPaths options op add name kind Service * /spec";
    const word = fc.constantFrom(...words.split(" "), "service.yaml", "__proto__");
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        word,
        fc.constant(null),
        fc.array(tie("value")),
        fc.dictionary(word, tie("value")),
      ),
    }));
    const fields = "bases components patches patchesStrategicMerge replacements vars labels transformers namespace";
    const property = fc.property(fc.constantFrom(...fields.split(" "), "secretGenerator"), value, (field, content) => {
      expect(overService(`${field}: ${JSON.stringify(content)}`).gaps.filter(({ pastLimit }) => pastLimit)).toEqual([]);
    });
    fc.assert(property, { ...seeded, numRuns: 1000 });
  });
});

it("builds the same objects whatever comments and blank lines are added", () => {
  const objectsOf = (files) => buildTop(files).objects.map(({ node }) => toPlain(node));
  const property = fc.property(overlays, (files) => {
    const spaced = Object.entries(files).map(([path, text]) => [path, text.replace(/^(?=\w)/gm, "\n# note\n")]);
    expect(objectsOf(Object.fromEntries(spaced))).toEqual(objectsOf(files));
  });
  fc.assert(property, seeded);
});
