// From a workload, through its ServiceAccount and the bindings that name it, to its roles.
import {
  accessTo,
  allows,
  folderOf,
  isResolved,
  isYamlOrJson,
  itemsAt,
  mayHideKinds,
  nodeAt,
  podTemplateOf,
} from "../../model/index.js";
import { remember, textAt, UNKNOWN } from "../../model/index.js";
import type { GrantGap, Grants, Install, KubeObject, RenderedInstall, Scan, YamlNode } from "../../model/index.js";
import { BUILT_IN_ROLES, describe, grantGap, grantsOfRole, mergeGrants, onlyGaps, RBAC_GROUP } from "./roles.js";
import { isShipped } from "./scope.js";

const BINDING_KINDS = ["RoleBinding", "ClusterRoleBinding"];
const RBAC_KINDS = ["Role", "ClusterRole", ...BINDING_KINDS];
const GROUP_OF_ACCOUNTS = /^system:(authenticated$|serviceaccounts(:|$))/;
const ACCOUNT_AS_USER = /^system:serviceaccount:[^:]*:/;

/** @param renderWithBindings Renders the repository's installs that hold a binding, when a grant is first asked for. */
export function withGrants(
  scan: Scan,
  installs: readonly RenderedInstall[],
  renderWithBindings: () => readonly RenderedInstall[],
): Install[] {
  let addOns: readonly RenderedInstall[] | undefined;
  return installs.map((install) => {
    const byWorkload = new Map<KubeObject, Grants>();
    const grantsOf = (workload: KubeObject) =>
      remember(byWorkload, workload, () => {
        addOns ??= renderWithBindings().filter(({ objects }) => !objects.items.some(isWorkload));
        return grantsOfWorkload(scan, workload, install, addOns);
      });
    return { ...install, grantsOf };
  });
}

/** @param addOns Installs without a workload. One that binds an account which it does not define may mean this one. */
function grantsOfWorkload(
  scan: Scan,
  workload: KubeObject,
  install: RenderedInstall,
  addOns: readonly RenderedInstall[],
): Grants {
  const pod = nodeAt(podTemplateOf(workload), "spec");
  const account = textAt(pod, "serviceAccountName") || textAt(pod, "serviceAccount") || "default";
  if (account.includes(UNKNOWN)) {
    return onlyGaps(grantGap(workload.at, `runs ${describe(workload)} under a ServiceAccount whose name is unknown`));
  }

  const gaps: GrantGap[] = install.objects.unresolved.filter(
    (gap) => gap.mayHide.includes("field") || mayHideKinds(gap, RBAC_KINDS),
  );
  if (!objectsOfKind(install, BINDING_KINDS).some((binding) => binds(binding, account) === true)) {
    gaps.push(grantGap(workload.at, `binds no role to the ServiceAccount ${account} of ${describe(workload)}`));
  }
  const fromAddOns = addOns
    .filter(({ objects }) => !objects.items.some(({ kind, name }) => kind === "ServiceAccount" && name === account))
    .flatMap((addOn) => [
      boundGrants(account, addOn, install),
      onlyGaps(...grantsUnderOtherNames(addOn, install), ...unrenderedRoles(scan, addOn)),
    ]);
  return mergeGrants([onlyGaps(...gaps), boundGrants(account, install), ...fromAddOns]);
}

/** What the bindings of `install` give an account. Their roles may also be those of `extended`. */
function boundGrants(account: string, install: RenderedInstall, extended?: RenderedInstall): Grants {
  const roles = [install, ...(extended ? [extended] : [])].flatMap((each) =>
    objectsOfKind(each, ["Role", "ClusterRole"]),
  );
  const grants = objectsOfKind(install, BINDING_KINDS).flatMap((binding) => {
    const isBound = binds(binding, account);
    if (isBound === false) return [];
    const granted = grantsOfBinding(binding, roles);
    if (isBound) return granted;
    const mayGrant: GrantGap["mayGrant"] = (request) => accessTo(granted, request) !== "missing";
    return onlyGaps(grantGap(binding.at, `has the ${describe(binding)}, whose subjects could not be read`, mayGrant));
  });
  return mergeGrants(grants);
}

/** Whoever installs an add-on gives it the account's name, so the one that it has by default says little. */
function grantsUnderOtherNames(addOn: RenderedInstall, install: RenderedInstall): GrantGap[] {
  if (addOn.source === "plain" || !isShipped(addOn.at.path)) return [];
  const defined = addOn.objects.items.filter(({ kind }) => kind === "ServiceAccount").map(({ name }) => name);
  const accounts = objectsOfKind(addOn, BINDING_KINDS)
    .flatMap(({ node }) => itemsAt(node, "subjects"))
    .filter((subject) => textAt(subject, "kind") === "ServiceAccount")
    .map((subject) => textAt(subject, "name") ?? "");
  return [...new Set(accounts)]
    .filter((account) => !defined.includes(account))
    .map((account) => {
      const { items } = boundGrants(account, addOn, install);
      const reason = `may get roles from ${addOn.name}, which binds an account that it does not define`;
      return grantGap(addOn.at, reason, (request) => items.some((grant) => allows(grant, request)));
    });
}

function grantsOfBinding(binding: KubeObject, roles: readonly KubeObject[]): Grants {
  const kind = textAt(binding.node, "roleRef", "kind");
  const name = textAt(binding.node, "roleRef", "name");
  if (!kind || !name) {
    return onlyGaps(grantGap(binding.at, `has the malformed ${describe(binding)}: roleRef needs a kind and a name`));
  }
  const clusterWide = binding.kind === "ClusterRoleBinding";
  const scope = { clusterWide, namespace: clusterWide ? undefined : binding.namespace };
  const isInReach = (role: KubeObject) =>
    role.kind === "ClusterRole" || !role.namespace || !binding.namespace || role.namespace === binding.namespace;
  const bound = roles.filter((role) => role.kind === kind && role.name === name && isInReach(role));
  if (bound.length > 0 && !name.includes(UNKNOWN)) {
    const clusterRoles = roles.filter((role) => role.kind === "ClusterRole");
    return mergeGrants(bound.map((role) => grantsOfRole(role, scope, clusterRoles)));
  }
  const builtIn = BUILT_IN_ROLES.get(name);
  if (builtIn)
    return { items: builtIn.map((rule) => ({ ...rule, ...scope, role: name, at: binding.at })), unresolved: [] };
  return onlyGaps(grantGap(binding.at, `binds the ${describe({ kind, name })}, which it does not define`));
}

/** Undefined if that can't be told. */
function binds({ node, uncertain }: KubeObject, account: string): boolean | undefined {
  const subjects = nodeAt(node, "subjects");
  if (subjects?.kind === "map" || textAt(subjects) !== undefined) return undefined;
  const matches = itemsAt(subjects).map((subject) => isSubject(subject, account));
  if (matches.includes(true)) return true;
  return uncertain || matches.includes(undefined) ? undefined : false;
}

/** Namespaces are not compared, since scaffolds leave those of subjects for a later step to fill in. */
function isSubject(subject: YamlNode, account: string): boolean | undefined {
  const kind = textAt(subject, "kind");
  const name = textAt(subject, "name");
  if (kind === undefined || name === undefined || !isResolved(kind)) return undefined;
  if (kind === "Group") return GROUP_OF_ACCOUNTS.test(name) || (isResolved(name) ? false : undefined);
  if (kind === "User" && !ACCOUNT_AS_USER.test(name)) return isResolved(name) ? false : undefined;
  const named = name.replace(ACCOUNT_AS_USER, "");
  return named === account || (isResolved(named + account) ? false : undefined);
}

/** An add-on that does not render may grant any resource that its files name. */
function unrenderedRoles(scan: Scan, addOn: RenderedInstall): GrantGap[] {
  const gap = addOn.objects.unresolved.find(({ isUnread }) => isUnread);
  if (!gap) return [];
  const folder = folderOf(addOn.at.path);
  const sources = [...scan.tree.files.values()].filter(
    (file) =>
      (folder === "" || file.path.startsWith(`${folder}/`)) && (isYamlOrJson(file.path) || file.path.endsWith(".tpl")),
  );
  const mayGrant: GrantGap["mayGrant"] = ({ resource }) => sources.some((file) => file.mentions(resource));
  return [grantGap(gap.at, `may get roles from ${addOn.name}, which ${gap.reason}`, mayGrant)];
}

function isWorkload(object: KubeObject): boolean {
  return itemsAt(podTemplateOf(object), "spec", "containers").length > 0;
}

function objectsOfKind({ objects }: RenderedInstall, kinds: readonly string[]): KubeObject[] {
  return objects.items.filter(({ group, kind }) => group === RBAC_GROUP && kinds.includes(kind));
}
