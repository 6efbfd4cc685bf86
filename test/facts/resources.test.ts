import { expect, test } from "vitest";
import { findResources } from "../../src/facts/resources/index.js";
import { resourceOf } from "../../src/model/index.js";
import { documents, scanOf } from "./installs/find.js";

const group = "kiln.example.com";

const typeNamed = (name, markers = "") => `
${markers}

// ${name} is an object.
type ${name} struct {
	metav1.TypeMeta   \`json:",inline"\`
	metav1.ObjectMeta \`json:"metadata"\`
}

type ${name}List struct {
	metav1.TypeMeta \`json:",inline"\`
	metav1.ListMeta \`json:"metadata"\`
}
`;
const api = (...types) => ({
  "api/v1/doc.go": `// +groupName=${group}\npackage v1\n`,
  "api/v1/types.go": `package v1\n${types.join("")}`,
});
const crd = (kind, plural, scope) =>
  documents({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    spec: { group, names: { kind, plural }, scope },
  });
const resourcesIn = (files) => findResources(scanOf(files));

test("a CRD outranks the markers of its type", async () => {
  const files = {
    ...api(typeNamed("Kiln", "// +kubebuilder:resource:path=ovens")),
    "crd.yaml": crd("Kiln", "kilnz", "Cluster"),
  };
  expect(await resourcesIn(files)).toMatchObject([
    {
      plural: "kilnz",
      isNamespaced: false,
      crds: [{ path: "crd.yaml" }],
      types: [{ path: "api/v1/types.go", line: 6 }],
    },
  ]);
});

test.each([
  ["Kiln", "", "kilns", true],
  ["Policy", "", "policies", true],
  ["Gateway", "// +genclient:nonNamespaced", "gateways", false],
  ["KilnClass", "// +kubebuilder:resource:scope=Cluster", "kilnclasses", false],
  ["Redis", '// +kubebuilder:resource:shortName=r,path="redis",scope=Namespaced', "redis", true],
])("without a CRD, %s goes by its markers", async (kind, markers, plural, isNamespaced) => {
  const resources = await resourcesIn(api(typeNamed(kind, markers), typeNamed("Next")));
  expect(resources).toMatchObject([
    { group, kind, plural, isNamespaced },
    { plural: "nexts", isNamespaced: true },
  ]);
});

test("a plural that may be irregular is not guessed", async () => {
  expect(await resourcesIn(api(typeNamed("Redis"), typeNamed("Index")))).toEqual([]);
});

test("the CRDs of tests define nothing", async () => {
  expect(await resourcesIn({ "test/crd.yaml": crd("Kiln", "kilns") })).toEqual([]);
});

test.each([
  [{ group: "networking.k8s.io", name: "NetworkPolicy" }, "networkpolicies"],
  [{ group: "apps", name: "deployments" }, "deployments"],
  [{ group: "cluster.x-k8s.io", name: "ClusterClass" }, "clusterclasses"],
  [{ group: "cert-manager.io", name: "Certificate" }, undefined],
])("the tables have %o as %s", (kind, plural) => {
  expect(resourceOf(kind, [])?.plural).toBe(plural);
});
