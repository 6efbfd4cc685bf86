// The only file of this folder that a prefilter may import: the others load ts-morph.
import { testRoleOf } from "../../model/index.js";

const SCRIPT = /\.([cm]?[jt]s|[jt]sx)$/;
const GENERATED_FOLDER = /(^|\/)(dist|node_modules|\.yarn|\.next)\//;
const GENERATED_NAME = /[.-](min|bundle)\.\w+$|\.d\.[cm]?ts$/;
const WEB_ASSET = /(^|\/)(static|public|assets)\/.*\.js$/;

/** TypeScript or JavaScript that somebody wrote and that runs in production: no test, no build output. */
export function isSourceScript(path: string): boolean {
  if (!SCRIPT.test(path) || testRoleOf(path) !== undefined) return false;
  return ![GENERATED_FOLDER, GENERATED_NAME, WEB_ASSET].some((pattern) => pattern.test(path));
}
