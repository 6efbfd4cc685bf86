import { testRoleOf, THIRD_PARTY } from "../../model/index.js";

export function mayHoldSites(path: string): boolean {
  return testRoleOf(path) !== "fixture" && !THIRD_PARTY.test(path);
}
