import { testRoleOf, THIRD_PARTY } from "../../model/index.js";

const DOCUMENTATION = /(^|\/)docs\//;

/** Tests and documentation show faults on purpose, and nobody installs them. */
export function isInstalled(path: string): boolean {
  return !testRoleOf(path) && !DOCUMENTATION.test(path) && !THIRD_PARTY.test(path);
}
