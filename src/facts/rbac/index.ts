import { isGoSource } from "../../lang/go/index.js";
import type { AccessList, FrontEnd, GeneratedRole, ManagerInstall } from "../../model/index.js";
import { mayHaveControllers, usesControllerRuntime } from "../controllers/index.js";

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

export const findAccessLists: FrontEnd<AccessList> = async (scan) => {
  if (!mayHaveControllers(scan)) return [];
  const { listAccess } = await import("./access.js");
  return listAccess(scan);
};
