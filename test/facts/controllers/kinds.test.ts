import { expect, test } from "vitest";
import { registeredGroupVersion } from "../../../src/facts/controllers/go/index.js";
import { programOf } from "../../lang/go/program.js";

test.each([
  ['var GroupVersion = schema.GroupVersion{Version: "v1beta1", Group: "a.io"}', { group: "a.io", version: "v1beta1" }],
  ['var SchemeGroupVersion = schema.GroupVersion{"a.io", "v2"}', { group: "a.io", version: "v2" }],
  ["// +groupName=b.io", { group: "b.io", version: undefined }],
])("a package with `%s` registers its types as %o", async (code, expected) => {
  const { program } = programOf({ "api/v1/info.go": `package v1\n${code}\n` });
  expect(registeredGroupVersion(program.package("api/v1"))).toEqual(expected);
});
