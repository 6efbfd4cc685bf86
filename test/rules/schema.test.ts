import { expect, test } from "vitest";
import { z } from "zod";
import { configSchema } from "../../src/engine/config-schema.js";
import { packageFile } from "../../src/model/index.js";

test("the published JSON Schema is current (update it with `npm run schema`)", async () => {
  const schema = z.toJSONSchema(configSchema, { io: "input", target: "draft-7" });
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(packageFile("ctrlvet.schema.json"));
});
