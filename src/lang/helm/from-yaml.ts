import { locationOf, type YamlNode, type YamlScalar } from "../yaml/index.js";
import { Dict, Unknown, type Value } from "./value.js";

/** Helm reads YAML 1.1, in which these are booleans too. */
export const YAML_1_1_TRUE = /^(y|Y|yes|Yes|YES|on|On|ON)$/;
export const YAML_1_1_FALSE = /^(n|N|no|No|NO|off|Off|OFF)$/;

/** A fresh value, which templates are free to change. */
export function valueFromYaml(node: YamlNode): Value {
  switch (node.kind) {
    case "unknown":
      return new Unknown(`the value at ${node.path}:${node.line}`);
    case "scalar":
      return scalar(node);
    case "list":
      return node.items.map(valueFromYaml);
    case "map": {
      const dict = new Dict();
      for (const [key, entry] of node.entries) dict.put(key, valueFromYaml(entry.value), { at: locationOf(entry) });
      return dict;
    }
  }
}

function scalar({ style, text, value }: YamlScalar): Value {
  if (style !== "plain") return value;
  if (YAML_1_1_TRUE.test(text)) return true;
  if (YAML_1_1_FALSE.test(text)) return false;
  return typeof value === "number" && /^0[0-7]+$/.test(text) ? parseInt(text, 8) : value;
}
