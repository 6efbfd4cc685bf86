import { testRoleOf, THIRD_PARTY } from "../../model/index.js";

const DOCUMENTATION = /(^|\/)docs\//;
const TOOLS_AND_SAMPLES = /(^|\/)(hack|examples?|samples?)\//;

/** Tests and documentation show faults on purpose, and nobody installs them. */
export function isInstalled(path: string): boolean {
  return !testRoleOf(path) && !DOCUMENTATION.test(path) && !THIRD_PARTY.test(path);
}

/** Tools and samples may be run or installed, but they are no part of the product. */
export function isShipped(path: string): boolean {
  return isInstalled(path) && !TOOLS_AND_SAMPLES.test(path);
}
