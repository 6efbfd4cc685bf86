// The paths that a webhook builder or a registration gives.
import { memberOf, type GoModule, type NamedType } from "../../lang/go/index.js";
import { ObjectValue, ZERO, type Atom, type Value } from "../../lang/go/interpret/index.js";
import { isBuiltInGroup, UNKNOWN, type Kind, type WebhookRoute } from "../../model/index.js";
import { CONTROLLER_RUNTIME, kindOf, registeredGroupVersion, requiresAtLeast } from "../controllers/go/index.js";
import type { HandlerName, Registration, WebhookBuilder } from "./webhook-observer.js";

export type RoutePath = Pick<WebhookRoute, "path" | "kind" | "lacks">;

/** `method` is the one that up to controller-runtime v0.19 makes a type its own handler. */
const HANDLERS = [
  { handler: "defaulter", prefix: "/mutate", method: "Default" },
  { handler: "validator", prefix: "/validate", method: "ValidateCreate" },
] as const;

/**
 * Undefined unless all of them can be resolved.
 * @param modules Those whose release of controller-runtime the code may be built with.
 */
export function pathsOf(
  site: WebhookBuilder | Registration,
  modules: readonly (GoModule | undefined)[],
): RoutePath[] | undefined {
  if ("path" in site) return stringsIn(site.path)?.map((path) => ({ path }));
  const types = site.object?.filter(({ atom }) => atom !== ZERO).map(({ atom }) => concreteTypeOf(atom));
  if (!site.isCompleted || !types?.length || !types.every((type) => type !== undefined)) return undefined;
  if (!site.customPaths.every(({ path }) => stringsIn(path))) return undefined;

  const takesOwnMethods = modules.some(
    (module) => !module?.requires.has(CONTROLLER_RUNTIME) || !requiresAtLeast(module, CONTROLLER_RUNTIME, "0.20.0"),
  );
  return types.flatMap((type) =>
    HANDLERS.flatMap(({ handler, prefix, method }) => {
      const kind = registeredKindOf(type);
      const hasHandler = site.handlers.has(handler) || (takesOwnMethods && mayHaveBareMethod(type, method));
      const paths = pathsFor(site, handler, `${prefix}-${kind.path}`);
      return paths.map((path) => ({ path, kind: kind.kind, lacks: hasHandler ? undefined : handler }));
    }),
  );
}

function pathsFor({ customPaths }: WebhookBuilder, handler: HandlerName, usual: string): string[] {
  const custom = customPaths.filter((each) => (each.handler ?? handler) === handler);
  const paths = custom.flatMap(({ path }) => stringsIn(path) ?? []);
  // The builder takes an empty path for none.
  const isReplaced = custom.some(({ isCertain }) => isCertain) && !paths.includes("");
  return isReplaced ? paths : [usual, ...paths];
}

function stringsIn(value: Value): string[] | undefined {
  const atoms = value.map(({ atom }) => (atom === ZERO ? "" : atom));
  return atoms.length > 0 && atoms.every((atom) => typeof atom === "string") ? atoms : undefined;
}

/** A type from outside may be an interface, unless the code builds one or it lies in an API package. */
function concreteTypeOf(atom: Atom): NamedType | undefined {
  if (!(atom instanceof ObjectValue) || atom.type?.kind !== "named") return undefined;
  const kind = kindOf(atom.type);
  return kind && (atom.type.declaration ?? atom.origin.builtAt ?? kind.version) ? atom.type : undefined;
}

/** The kind, and how the builder spells it: `apps-v1-deployment`. */
function registeredKindOf(type: NamedType): { kind: Kind | undefined; path: string } {
  const guess = kindOf(type);
  const registered = type.declaration && registeredGroupVersion(type.declaration.file.package);
  const group = registered?.group ?? (guess && isBuiltInGroup(guess.group) ? guess.group : undefined);
  const version = registered?.version ?? guess?.version;
  const start =
    version === undefined ? UNKNOWN : `${group === undefined ? UNKNOWN : group.replaceAll(".", "-")}-${version}`;
  return { kind: guess && { ...guess, version }, path: `${start}-${type.name.toLowerCase()}` };
}

/** `Default(ctx, obj)` belongs to another interface, which the builder does not look for. */
function mayHaveBareMethod(type: NamedType, name: string): boolean {
  if (!type.declaration) return !type.path.startsWith("k8s.io/api/");
  const member = memberOf(type, name);
  if (member?.kind === "external") return member.owners.some(({ path }) => !path.startsWith("k8s.io/"));
  return member?.kind === "method" && !member.func.signature?.parameters.length;
}
