import { lastName, type Declaration, type GoFile, type Syntax } from "../../../lang/go/index.js";
import type { Location } from "../../../model/index.js";
import { isExported, isProgramStart, type ModuleCode } from "./module-code.js";
import { wordsOf } from "./words.js";

const RESTART = /restarted-?At|rollout["', ]+restart/i;
const POD_TEMPLATE = /template/i;
const WRITES = /^(Set|Add|Copy|Merge|Insert|With|(Raw)?Patch)/i;
const DELETES = /^(Delete(AllOf|Collection)?|Evict\w*)$/;
const PODS = /^Pod(s|List)?$/;

/** Where code that can run mentions `restartedAt`, writes an annotation of a pod template, or deletes Pods. */
export function rolloutIn(code: ModuleCode): Location | undefined {
  const mentions = code.filesMentioning(RESTART).flatMap((file) => {
    const spellings = new Set(file.source.text.match(new RegExp(RESTART, "gi")));
    const specs = [...spellings].flatMap((text) => file.specsMentioning(text));
    return [...file.functions.filter((func) => func.mentions(RESTART)), ...specs.filter(namesRestart)];
  });
  const mention = mentions.find((declaration) => canRun(code, declaration));
  if (mention) return mention.file.at(mention);

  for (const func of code.functionsMentioning(POD_TEMPLATE, "Pod", "SetNested")) {
    if (!func.mentions(/annotation|Delete|Evict|SetNested/i)) continue;
    const [found] = code.find(func, (node) => annotatesPods(func.file, node) || deletesPods(func.file, node));
    if (found && canRun(code, func)) return func.file.at(found.node);
  }
  return undefined;
}

function namesRestart(spec: Declaration): boolean {
  const words = "value" in spec && spec.value ? wordsOf(spec.file, spec.value) : [];
  return RESTART.test([spec.name, ...words].join(" "));
}

/** Whether an exported function or the program's start leads to it. Names alone decide, as an interface may call. */
function canRun(code: ModuleCode, declaration: Declaration): boolean {
  const users = new Set([declaration]);
  for (const user of users) {
    if (user.kind === "func" && (isExported(user) || isProgramStart(user))) return true;
    const isNamed = (node: Syntax) => (node.kind === "name" || node.kind === "selector") && node.name === user.name;
    for (const func of code.functionsMentioning(user.name)) if (code.find(func, isNamed).length > 0) users.add(func);
    for (const value of code.valuesMadeFrom(user)) users.add(value);
  }
  return false;
}

function annotatesPods(file: GoFile, node: Syntax): boolean {
  const isWrite = node.kind === "call" && WRITES.test(lastName(node.callee) ?? "");
  const written = node.kind === "assign" ? node.targets.filter(({ kind }) => kind !== "name") : isWrite ? [node] : [];
  return written.some((target) => {
    const words = wordsOf(file, target).join(" ");
    return POD_TEMPLATE.test(words) && /annotation/i.test(words);
  });
}

function deletesPods(file: GoFile, node: Syntax): boolean {
  if (node.kind !== "call" || !DELETES.test(lastName(node.callee) ?? "")) return false;
  return wordsOf(file, node).some((word) => PODS.test(word));
}
