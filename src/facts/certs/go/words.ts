// The names and strings that an expression is made of: enough to recognise keys, kinds and objects.
import { constantOf, definitionOf, lastName, symbolOf, walk } from "../../../lang/go/index.js";
import type { Expression, GoFile, GoSymbol, Local, Syntax } from "../../../lang/go/index.js";

const MAX_DEPTH = 4;
const MAX_TEXTS = 200;
const MAX_LOCALS = 100;

export const WRANGLER_KEY = "need-a-cert.cattle.io/secret-name";
export const INJECT_KEY = /^(cert-manager\.io|certmanager\.k8s\.io)\/inject-(ca-from(-secret)?|apiserver-ca)$/;
/** What a Certificate's kind, group or apiVersion, or an inject annotation's key, is compared with. */
export const CERT_MANAGER_TEXT =
  /^Certificate$|^(cert-manager\.io|certmanager\.k8s\.io)(\/(v\d\w*)?)?$|(^|\.io\/)inject-(ca|apiserver|$)/;
export const CERT_MANAGER_PACKAGE = /\/cert-manager\//;
/** The constants of cert-manager's own API package. */
const CERT_MANAGER_CONSTANTS = new Map([
  ["CertificateKind", "Certificate"],
  ["GroupName", "cert-manager.io"],
  ["WantInjectAnnotation", "cert-manager.io/inject-ca-from"],
  ["WantInjectFromSecretAnnotation", "cert-manager.io/inject-ca-from-secret"],
  ["WantInjectAPIServerCAAnnotation", "cert-manager.io/inject-apiserver-ca"],
]);

export function isCertText(text: string): boolean {
  return text === WRANGLER_KEY || CERT_MANAGER_TEXT.test(text);
}

export function certManagerConstant({ path, name }: GoSymbol): string | undefined {
  return CERT_MANAGER_PACKAGE.test(path) ? CERT_MANAGER_CONSTANTS.get(name) : undefined;
}

/** The texts that an expression may be, or may hold if it is a list or a set. */
export function textsOf(file: GoFile, expression: Expression, depth = 0): string[] {
  const value = constantOf(file, expression);
  if (value !== undefined || depth > MAX_DEPTH) return typeof value === "string" ? [value] : [];
  const inAll = (parts: readonly Expression[]) =>
    parts
      .slice(0, MAX_TEXTS >> (2 * depth))
      .flatMap((part) => textsOf(file, part, depth + 1))
      .slice(0, MAX_TEXTS);

  if (expression.kind === "composite") {
    return inAll(expression.elements.map(({ key, value }) => (expression.type?.kind === "mapType" && key) || value));
  }
  if (expression.kind === "call") {
    return /^New(String|Set)?$/.test(lastName(expression.callee) ?? "") ? inAll(expression.args) : [];
  }
  const ranged = localOf(expression)?.sources.find(({ range }) => range);
  if (ranged) return textsOf(file, ranged.value, depth);
  const definition = definitionOf(file, expression);
  if (definition) return textsOf(definition.file, definition.value, depth + 1);
  const symbol = symbolOf(file, expression);
  const known = symbol && certManagerConstant(symbol);
  return known ? [known] : [];
}

/** The name of a type or constant from one of cert-manager's packages. */
export function certManagerName(file: GoFile, expression: Expression): string | undefined {
  const symbol = symbolOf(file, expression);
  return symbol && CERT_MANAGER_PACKAGE.test(symbol.path) ? symbol.name : undefined;
}

export function localOf(node: Syntax | undefined): Local | undefined {
  return node?.kind === "name" ? node.local : undefined;
}

/** Every node of an expression, and of the types and values of the locals that it is made from. */
export function definingNodesOf(root: Syntax): Syntax[] {
  const nodes: Syntax[] = [];
  const pending = [root];
  const seen = new Set<Local>();
  for (const next of pending) {
    walk([next], (node) => {
      nodes.push(node);
      if (node.kind === "assertion") pending.push(node.type);
      if (node.kind === "listType") pending.push(node.element);
      const local = localOf(node);
      if (!local || seen.has(local) || seen.size > MAX_LOCALS) return;
      seen.add(local);
      pending.push(...local.sources.map(({ value }) => value), ...(local.type ? [local.type] : []));
    });
  }
  return nodes;
}

/** The names and strings among an expression's defining nodes. */
export function wordsOf(file: GoFile, root: Syntax): string[] {
  return definingNodesOf(root).flatMap((node) => {
    if (node.kind === "string") return node.value;
    if (node.kind !== "name" && node.kind !== "selector") return [];
    return localOf(node) ? [] : [node.name, ...textsOf(file, node)];
  });
}
