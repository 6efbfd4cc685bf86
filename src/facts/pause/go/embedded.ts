// A type that embeds a library's reconciler may have its guard and all its writes there, where we can't see them.
import {
  declaredType,
  fieldsOf,
  memberOf,
  resolveType,
  type GoProgram,
  type NamedType,
} from "../../../lang/go/index.js";
import type { Reconciler } from "../../../model/index.js";
import { CONTROLLER_RUNTIME } from "../../controllers/go/index.js";

const EMBEDDED_RECONCILER = /^\s+\*?\w+\.\w*Reconciler(\[.*\])?\s*(\/\/.*)?$/m;

/** A clause, if the type embeds one. controller-runtime's own is an interface, and stands for any. */
export function doubtOfEmbedding(type: NamedType | undefined): string | undefined {
  const file = type?.declaration?.file;
  for (const field of fieldsOf(type)) {
    const inner =
      file && field.embedded && field.name.endsWith("Reconciler") ? resolveType(file, field.type) : undefined;
    if (inner?.kind === "named" && !inner.declaration && !inner.path.startsWith(`${CONTROLLER_RUNTIME}/`)) {
      return `it embeds ${inner.id}, whose code is not in this repository`;
    }
  }
  return undefined;
}

/** Those that have neither a `Reconcile` method nor a setup in the repository, since the library does both. */
export function libraryReconcilersIn(program: GoProgram, listed: readonly Reconciler[]): Reconciler[] {
  const files = program.filesMentioning(["Reconciler"]).filter(({ source }) => source.mentions(EMBEDDED_RECONCILER));
  return files.flatMap((file) =>
    file.specsMentioning("Reconciler").flatMap((declaration) => {
      if (declaration.kind !== "type") return [];
      const { name } = declaration;
      const type = declaredType(declaration);
      const doubt = doubtOfEmbedding(type);
      const isListed = () => listed.some((each) => each.name === name && each.at.path === file.path);
      if (!doubt || memberOf(type, "Reconcile")?.kind === "method" || isListed()) return [];
      return [{ name, at: file.at(declaration), obligation: "unknown" as const, guards: [], doubt }];
    }),
  );
}
