import { isGoSource } from "../../lang/go/index.js";
import type { FrontEnd, GeneratedRole, ManagerInstall } from "../../model/index.js";
import { usesControllerRuntime } from "../controllers/index.js";

export const findManagerInstalls: FrontEnd<ManagerInstall> = async (scan) => {
  if (!usesControllerRuntime(scan)) return [];
  const { describeInstalls } = await import("./installs.js");
  return describeInstalls(scan);
};

export const findGeneratedRoles: FrontEnd<GeneratedRole> = async (scan) => {
  const marked = scan.find(isGoSource, ["+kubebuilder:rbac"]);
  if (marked.length === 0) return [];
  const { describeRoles } = await import("./generated-roles.js");
  return describeRoles(scan, marked);
};
