import { expect, test } from "vitest";
import { z } from "zod";
import { configSchema, policySchema } from "../../src/engine/config-schema.js";
import { packageFile } from "../../src/model/index.js";

test.each([
  ["ctrlvet.schema.json", configSchema],
  ["ctrlvet-policy.schema.json", policySchema],
])("%s is current (update it with `npm run schema`)", async (name, definition) => {
  const schema = z.toJSONSchema(definition, { io: "input", target: "draft-7" });
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(packageFile(name));
});
