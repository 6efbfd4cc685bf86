// The types that choose no request. A helper that is given now one and now another of them need be followed only once.
import { declaredType, fieldsOf, memberOf, type GoType, type TypeDeclaration } from "../../../lang/go/index.js";
import { remember } from "../../../model/index.js";
import { declaredGroup } from "./kinds.js";

/** The standard library, and the packages that serve every kind alike. */
const GENERIC_PACKAGE = /^[^.]*$|^k8s\.io\/apimachinery\/|^sigs\.k8s\.io\/controller-runtime\b/;

const apiParts = new WeakMap<TypeDeclaration, boolean>();

export function choosesNoRequest(type: GoType): boolean {
  if (type.kind !== "named") return false;
  return type.declaration ? remember(apiParts, type.declaration, isApiPart) : GENERIC_PACKAGE.test(type.path);
}

/** A struct that an API serialises, such as a spec or a hook's request, and that is no object or list itself. */
function isApiPart(declaration: TypeDeclaration): boolean {
  const type = declaredType(declaration);
  const isSerialised = fieldsOf(type).some(({ tag }) => tag?.includes("json:"));
  if (!isSerialised || declaredGroup(declaration.file.package) === undefined) return false;
  return !["ObjectMeta", "Items"].some((name) => memberOf(type, name)?.kind === "field");
}
