import { families } from "../../rules/index.js";
import type { Config, Family } from "../model/index.js";

/** The built-in families and the config's house rules, in the order in which they run. */
export async function familiesOf({ house }: Config): Promise<readonly Family[]> {
  if (house.length === 0) return families;
  const { familyOf } = await import("../house/index.js");
  // The last family reports the limits that the others ran into.
  return families.toSpliced(-1, 0, ...house.map(familyOf));
}
