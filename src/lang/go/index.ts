/**
 * Go syntax and name resolution. It knows no convention, and parses only the declarations that are asked for.
 *
 *     if (scan.find(isGoSource, ["os/exec"]).length === 0) return [];
 *     const program = loadGo(scan);
 *     for (const { file, syntax } of program.functionsMentioning(["Command("])) {
 *       walk(syntax?.body ?? [], (node) => {
 *         if (node.kind === "call" && refersTo(file, node.callee, "os/exec.Command")) {
 *           const words = node.args.map((arg) => constantOf(file, arg));
 *         }
 *       });
 *     }
 *
 * An expression means something only together with the `GoFile` that it stands in.
 */

// The syntax tree, and how to search it.
export type * from "./ast.js";
export { conditionsOn, type Condition } from "./conditions.js";
export {
  isNil,
  isTypeLiteral,
  lastName,
  someNode,
  startsWithLocal,
  spell,
  walk,
  withoutPointer,
  type Syntax,
} from "./walk.js";

// Files, packages and modules: `file.package.module` is the nearest go.mod.
export { isGenerated, isGoSource } from "./paths.js";
export { loadGo } from "./program.js";
export type { GoProgram } from "./program.js";
export { isExported, type GoPackage } from "./package.js";
export type { Declaration, GoFile, TypeDeclaration, ValueDeclaration } from "./file.js";
export { perFunction, type GoFunction } from "./function.js";
export type { GoModule } from "./modules.js";

// Top-level names, through aliases, dot imports and the modules of the repository.
export { candidatesFor, refersTo, symbolFor, symbolOf, type GoSymbol } from "./names.js";

// Written types, their fields and their methods.
export {
  bind,
  declaredType,
  elementOf,
  fieldsOf,
  jsonNameOf,
  memberOf,
  receiverTypeOf,
  resolveType,
  underlying,
} from "./types.js";
export type { GoType, Member, NamedType, TypeArguments } from "./types.js";

// The value, type or function behind an expression, and a function's callers.
export { constantOf, definitionOf, functionOf, referencesTo, sourcesOfField, typeOf } from "./resolve.js";

// What a function may lead to, by its text alone.
export {
  hasOutsideCall,
  isNamedLikeContext,
  isUnmatched,
  leadingTo,
  passesContext,
  type OutsideCall,
} from "./call-graph.js";

// For fixes.
export { addImports } from "./imports.js";
