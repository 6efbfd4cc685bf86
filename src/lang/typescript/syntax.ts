import { Project, ts } from "ts-morph";
import { type Location, perFile, type Problem, type SourceFile } from "../../model/index.js";

const MAX_SCRIPT_BYTES = 4 * 1024 * 1024;

const sourceFiles = new WeakMap<ts.SourceFile, SourceFile>();

/** A syntax tree is never bound, checked or changed, so every scan that holds the file can share it. */
export const parseScript = perFile((file): ts.SourceFile | Problem => {
  if (file.bytes.length > MAX_SCRIPT_BYTES) {
    return { reason: `is larger than the limit of ${MAX_SCRIPT_BYTES / 1024 / 1024} MB for a script`, pastLimit: true };
  }
  try {
    const project = new Project({ useInMemoryFileSystem: true, skipLoadingLibFiles: true });
    const syntax = project.createSourceFile(file.path, file.text).compilerNode;
    // The public way to these builds a whole program.
    const [error] = (syntax as { parseDiagnostics?: ts.DiagnosticWithLocation[] }).parseDiagnostics ?? [];
    if (error) {
      const cause = ts.flattenDiagnosticMessageText(error.messageText, " ").replace(/\.$/, "");
      return { reason: `does not parse at line ${file.lineAt(error.start)}: ${cause}`, pastLimit: false };
    }
    sourceFiles.set(syntax, file);
    return syntax;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return { reason: "is nested too deeply to parse", pastLimit: true };
  }
});

export function fileOf(node: ts.Node): SourceFile {
  const file = sourceFiles.get(node.getSourceFile());
  if (!file) throw new Error("The node does not come from parseScript.");
  return file;
}

export function locate(node: ts.Node): Location {
  const file = fileOf(node);
  const statement = ts.findAncestor(node, (outer) => ts.isStatement(outer) || ts.isClassElement(outer)) ?? node;
  return { path: file.path, line: file.lineAt(node.getStart()), statementLine: file.lineAt(statement.getStart()) };
}

/** Like `locate`, with the node's last line. */
export function locateWhole(node: ts.Node): Location {
  return { ...locate(node), endLine: fileOf(node).lineAt(node.end) };
}

/** The node and all that it holds, in no order. It does not recurse, so any depth is safe. */
export function* descendants(root: ts.Node): Iterable<ts.Node> {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    yield node;
    node.forEachChild((child) => void pending.push(child));
  }
}

/** Parentheses and type syntax, which change no value. */
export function isTransparent(node: ts.Node): node is ts.Node & { readonly expression: ts.Expression } {
  return (
    ts.isParenthesizedExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isNonNullExpression(node) ||
    ts.isExpressionWithTypeArguments(node)
  );
}

export function unwrap(node: ts.Expression): ts.Expression {
  while (isTransparent(node)) node = node.expression;
  return node;
}

/** The last name in `a`, `a.b` or `a["b"]`. */
export function lastName(expression: ts.Expression): string | undefined {
  const node = unwrap(expression);
  if (ts.isIdentifier(node)) return node.text;
  if (ts.isPropertyAccessExpression(node)) return node.name.text;
  const key = ts.isElementAccessExpression(node) ? node.argumentExpression : undefined;
  return key && ts.isStringLiteralLike(key) ? key.text : undefined;
}

/** What a call calls, as the source spells it. Of a long chain, the end. */
export function calleeText(node: ts.Node): string {
  return ts.isCallOrNewExpression(node) ? node.expression.getText().replace(/\s+/g, "").slice(-60) : "a call";
}

/** What a function or class is called: its own name, or that of the variable or property that it initialises. */
export function declaredName(node: ts.Declaration | ts.Expression): string | undefined {
  const name = ts.getNameOfDeclaration(node) ?? (ts.isPropertyDeclaration(node.parent) ? node.parent.name : undefined);
  return name && (ts.isMemberName(name) || ts.isStringLiteralLike(name)) ? name.text : undefined;
}

/** The name of the top-level function, class or variable that holds a node: what another file would import. */
export function outermostName(node: ts.Node): string | undefined {
  let name: string | undefined;
  for (; !ts.isSourceFile(node); node = node.parent) {
    if (
      ts.isFunctionLike(node) ||
      ts.isClassLike(node) ||
      ts.isVariableDeclaration(node) ||
      ts.isEnumDeclaration(node)
    ) {
      name = declaredName(node) ?? name;
    } else if (isAssignment(node)) {
      name = lastName(node.left)?.replace(/^exports$/, "") || name;
    }
  }
  return name;
}

export function hasModifier(node: ts.Node, kind: ts.ModifierSyntaxKind): boolean {
  return ts.canHaveModifiers(node) && (ts.getModifiers(node)?.some((modifier) => modifier.kind === kind) ?? false);
}

export function isAssignment(node: ts.Node): node is ts.BinaryExpression {
  if (!ts.isBinaryExpression(node)) return false;
  const { kind } = node.operatorToken;
  return kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment;
}

export function isIncrement(node: ts.Node): node is ts.PrefixUnaryExpression | ts.PostfixUnaryExpression {
  return (
    (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) &&
    (node.operator === ts.SyntaxKind.PlusPlusToken || node.operator === ts.SyntaxKind.MinusMinusToken)
  );
}
