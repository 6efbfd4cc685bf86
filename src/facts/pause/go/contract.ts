// A kind that is merely named like a Cluster API contract kind, such as FirmwareStateMachine, is none.
import { fieldsOf, jsonNameOf, memberOf, resolveType, underlying, type GoType } from "../../../lang/go/index.js";
import { isCoreKind, type Kind, type Step } from "../../../model/index.js";
import { CLUSTER_API, kindOf, type GoController } from "../../controllers/go/index.js";

const CONTRACT_FIELDS = {
  Spec: ["providerID", "providerIDList", "controlPlaneEndpoint"],
  Status: ["dataSecretName", "initialized", "initialization"],
};
const MAX_EMBEDDING = 4;

/** Whether the type has a Template kind beside it, or a field that a contract asks for. */
export function hasContractShape(type: GoType): boolean {
  if (type.kind !== "named" || !type.declaration) return true;
  // IPAM's claims have no such fields, and no other kind has their name.
  if (type.name === "IPAddressClaim" || type.declaration.file.package.lookUp(`${type.name}Template`)) return true;
  return Object.entries(CONTRACT_FIELDS).some(([part, keys]) => {
    const member = memberOf(type, part);
    return member?.kind === "field" && mayHaveKey(member.type, keys, 0);
  });
}

/** A type from outside the repository may have any key. */
function mayHaveKey(type: GoType | undefined, keys: readonly string[], depth: number): boolean {
  const base = underlying(type);
  if (base?.kind !== "literal" || depth > MAX_EMBEDDING) return true;
  return fieldsOf(base).some((field) => {
    const key = jsonNameOf(field);
    if (key === "") return mayHaveKey(resolveType(base.file, field.type, base.bound), keys, depth + 1);
    return keys.some((wanted) => wanted.toLowerCase() === key?.toLowerCase());
  });
}

/** Whether the controller watches or fetches a Cluster or a Machine, or has one of Cluster API's helpers do so. */
export function meetsClusterOrMachine({ setup, file }: GoController, steps: readonly Step[]): boolean {
  const watched = setup?.watches.flatMap(({ types }) => types.map(kindOf)) ?? [];
  const requested = steps.map(({ effect }) => (effect.type === "api" ? effect.call.kind : undefined));
  const usesHelpers = file.outline.imports.some(({ path }) => path === `${CLUSTER_API}/util`);
  const callsHelper = ({ effect }: Step) => effect.type === "external" && /Cluster|Machine/.test(effect.name);
  return [...watched, ...requested].some(isClusterOrMachine) || (usesHelpers && steps.some(callsHelper));
}

function isClusterOrMachine(kind: Kind | undefined): boolean {
  return kind !== undefined && (["Cluster", "Machine", "MachinePool"] as const).some((name) => isCoreKind(kind, name));
}
