// Tells code that converts other people's manifests from code that builds a Service of its own.
import {
  functionOf,
  lastName,
  withoutPointer,
  type Expression,
  type GoFile,
  type GoFunction,
  type Syntax,
} from "../../../lang/go/index.js";
import type { Location } from "../../../model/index.js";
import type { Site } from "./conversion-observer.js";
import { isCallee, type ModuleCode } from "./module-code.js";
import { certManagerName, definingNodesOf, localOf, textsOf, wordsOf } from "./words.js";

/** How many calls below an add a Certificate may be read. */
const MAX_DEPTH = 2;

/** Whether an add's function, or all that call it, fill in a Service rather than take one from somewhere. */
export function buildsOwnService(code: ModuleCode, { func, statement }: Site): boolean {
  const picksByKind = (node: Syntax) => {
    const test = node.kind === "if" ? node.condition : node.kind === "switch" ? node.subject : undefined;
    return test !== undefined && wordsOf(func.file, test).includes("GetKind");
  };
  const [path] = code.find(func, (node) => node === statement);
  if (path?.ancestors.some(picksByKind)) return false;
  const builds = (candidate: GoFunction) => code.find(candidate, (node) => isNewService(candidate, node)).length > 0;
  if (builds(func)) return true;
  const references = code.referencesTo(func);
  const isInCall = (ancestors: readonly Syntax[]) => ancestors.some(({ kind }) => kind === "call");
  return references.length > 0 && references.every((each) => isInCall(each.ancestors) && builds(each.func));
}

function isNewService({ file }: GoFunction, node: Syntax): boolean {
  if (node.kind !== "composite") return false;
  if (node.type && lastName(node.type) === "Service")
    return node.elements.some(({ key }) => key && /^(ObjectMeta|Spec)$/.test(lastName(key) ?? ""));
  return node.elements.some(
    ({ key, value }) => key && textsOf(file, key)[0] === "kind" && textsOf(file, value)[0] === "Service",
  );
}

/** Where the add's function reads a Certificate, or a helper of it, or a caller that passes it the Secret's name. */
export function certificateReadBy(code: ModuleCode, { func, statement }: Site): Location | undefined {
  const written = statement.kind === "assign" ? statement.values : [statement];
  const isPassed = written.flatMap(definingNodesOf).some((part) => localOf(part)?.isParameter);
  const calls = isPassed ? code.referencesTo(func).filter(isCallee) : [];

  const depths = new Map([func, ...calls.map((call) => call.func)].map((start) => [start, 0]));
  for (const [next, depth] of depths) {
    const [read] = code.find(next, (node, ancestors) => readsCertificate(next.file, node, ancestors.at(-1)));
    if (read) return next.file.at(read.node);
    for (const { node } of depth < MAX_DEPTH ? code.find(next, ({ kind }) => kind === "call") : []) {
      const helper = node.kind === "call" ? functionOf(next.file, node.callee) : undefined;
      if (helper && !depths.has(helper)) depths.set(helper, depth + 1);
    }
  }
  return undefined;
}

function readsCertificate(file: GoFile, node: Syntax, parent: Syntax | undefined): boolean {
  const namesKind = (value: Expression) =>
    [certManagerName(file, withoutPointer(value)), ...textsOf(file, value)].includes("Certificate");
  switch (node.kind) {
    case "switch":
      return node.cases.some(({ values }) => values.some(namesKind));
    case "binary":
      return (node.operator === "==" || node.operator === "!=") && [node.left, node.right].some(namesKind);
    case "assertion":
      return namesKind(node.type);
    case "selector": {
      const isWritten = parent?.kind === "assign" && parent.targets.includes(node);
      return (
        node.name === "SecretName" &&
        !isWritten &&
        wordsOf(file, node).some((word) => /^Certificate(List)?$/.test(word))
      );
    }
    case "call":
      return (
        lastName(node.callee) === "NestedString" &&
        node.args.flatMap((arg) => textsOf(file, arg)).join(".") === "spec.secretName"
      );
    default:
      return false;
  }
}
