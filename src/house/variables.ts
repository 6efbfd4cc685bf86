import type { HouseRule } from "../model/index.js";
import type { Type } from "./cel/compile.js";

const STRING: Type = { name: "string" };
const BOOL: Type = { name: "bool" };
const record = (fields: Type["fields"]): Type => ({ name: "map", fields });
const listOf = (item: Type): Type => ({ name: "list", item });

const CALL = record({
  verb: STRING,
  group: STRING,
  kind: STRING,
  resource: STRING,
  subresource: STRING,
  path: STRING,
  line: { name: "int" },
});

const CONTROLLER = record({
  name: STRING,
  path: STRING,
  kind: record({ group: STRING, name: STRING }),
  calls: listOf(CALL),
  watches: listOf(record({ group: STRING, kind: STRING, role: STRING })),
  finalizers: listOf(STRING),
  pausable: BOOL,
  complete: BOOL,
});

/** The types of what controllers.ts and objects.ts give. With them a misspelt field is found before anything runs. */
export const VARIABLES: Readonly<Record<HouseRule["each"], Readonly<Record<string, Type>>>> = {
  controller: { controller: CONTROLLER },
  call: { controller: CONTROLLER, call: CALL },
  object: { object: { name: "map" }, install: record({ name: STRING }) },
};
