// Schemes and the functions that fill them, as values of a run.
import type { Expression, GoFile, GoFunction, GoSymbol } from "../../lang/go/index.js";
import { ObjectValue, type Value } from "../../lang/go/interpret/index.js";
import { BUILT_IN_PACKAGES, type Location } from "../../model/index.js";

export const CLIENT_GO_SCHEME = "k8s.io/client-go/kubernetes/scheme";

/** The result of one `runtime.NewScheme()`, or without a place, client-go's global scheme. */
export class SchemeValue extends ObjectValue {
  constructor(readonly at?: Location) {
    super({ isSet: true });
  }
}

/** Where the code names a package's `AddToScheme`. */
export interface Mention {
  readonly file: GoFile;
  readonly func: GoFunction | undefined;
  readonly syntax: Expression;
}

/** A package's `AddToScheme`, `Install` or `SchemeBuilder`, which may be handed on before it is called. */
export class PackageAdder extends ObjectValue {
  constructor(
    readonly symbol: GoSymbol,
    readonly mention: Mention,
  ) {
    super({ isSet: true });
  }
}

/** `builder.AddToScheme` as a value, for any other scheme builder. */
export class BuilderAdder extends ObjectValue {
  constructor(readonly builder: Value) {
    super({ isSet: true });
  }
}

/** `v1`, `v1beta2`, or Azure's `v1api20200601`. */
export function isNamedLikeVersion(path: string): boolean {
  return /(^|\/)v\d\w*$/.test(path);
}

export function isAdderName(name: string): boolean {
  return name === "AddToScheme" || name === "Install" || name === "SchemeBuilder";
}

/** What a symbol adds, if that can be told without reading it. */
export function packageAddedBy({ path, name }: Pick<GoSymbol, "path" | "name">): string | undefined {
  if (!isAdderName(name)) return undefined;
  if (path === CLIENT_GO_SCHEME) return BUILT_IN_PACKAGES;
  return isNamedLikeVersion(path) ? path : undefined;
}

/** That, or a dependency's `apis.AddToScheme`, which adds packages that we can't see. */
export function isPackageAdder(symbol: GoSymbol): boolean {
  return (
    packageAddedBy(symbol) !== undefined || (/^(AddToScheme|SchemeBuilder)$/.test(symbol.name) && !symbol.declaration)
  );
}
