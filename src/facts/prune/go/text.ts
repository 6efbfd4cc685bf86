// What libraries do to the text of a script: collect it in a buffer, render it from a template, split it into words.
import {
  firstArgument,
  format,
  joinStrings,
  ObjectValue,
  objectsIn,
  only,
  partsOf,
  splitWords,
  stringIn,
  union,
  unknown,
  type Atom,
  type Cell,
  type ExternalCall,
  type Hole,
  type Run,
  type Value,
} from "../../../lang/go/interpret/index.js";
import { PRUNE_FLAG } from "../kubectl.js";
import { renderings } from "../templates.js";

/** Functions that give their argument, at most unindented. */
const KEEPS_TEXT =
  /\/heredoc(\/v\d+)?\.Doc$|\/dedent\.Dedent$|^(strings|bytes)\.New(Reader|Buffer(String)?)$|^text\/template\.Must$/;
const SPLITS_WORDS = /\/(go-)?(shlex|shellquote|shellwords)\.(Split|Parse)$/;
const BUFFER_TYPE = /^(strings\.Builder|bytes\.Buffer)$/;
/** Where a buffer keeps what has been written to it. No field of Go has this name. */
const CONTENT = "the text";

export function isBuffer(atom: Atom): atom is ObjectValue {
  return atom instanceof ObjectValue && atom.origin.builtAt !== undefined && BUFFER_TYPE.test(atom.typeId ?? "");
}

/** The results of a call that handles text. Undefined for any other. */
export function callOnText(run: Run, call: ExternalCall): readonly Value[] | undefined {
  const { id = "", name, receiver, args, at } = call;
  if (KEEPS_TEXT.test(id)) return firstArgument(run, call);
  if (SPLITS_WORDS.test(id)) return hasQuotes(args[0] ?? []) ? undefined : splitWords(run, { ...call, name: "Fields" });

  const buffer = receiver && isBuffer(receiver) ? receiver : objectsIn(args[0]).find(isBuffer);
  if (!buffer) return undefined;
  const content = contentOf(buffer);
  if (buffer === receiver && (name === "String" || name === "Bytes")) return [run.read(content)];
  if (buffer === receiver && name === "Reset") run.write(content, only(""));
  else run.write(content, joinStrings(run, [{ value: run.read(content) }, ...textWrittenBy(run, call)], at));
  return undefined;
}

/** What a buffer holds now, as when it is a command's input. Any other value stays as it is. */
export function withBuffersRead(run: Run, value: Value): Value {
  return value.flatMap((each) => (isBuffer(each.atom) ? run.read(contentOf(each.atom)) : each));
}

function contentOf(buffer: ObjectValue): Cell {
  const cell = buffer.fields.get(CONTENT) ?? { initial: only("") };
  buffer.setField(CONTENT, cell);
  return cell;
}

function textWrittenBy(run: Run, call: ExternalCall): readonly (string | Hole)[] {
  const { id, name, receiver, items, at } = call;
  const operands = items.slice(1);
  if (name === "Grow" || name === "Len") return [];
  if (name === "WriteString") return id ? operands : items;
  if (id === "fmt.Fprint") return operands;
  if (id === "fmt.Fprintln") return [...operands.flatMap((operand) => [operand, " "]), "\n"];
  const value = id === "fmt.Fprintf" ? format(run, operands, at) : name === "Execute" ? rendered(receiver) : undefined;
  // What any other function writes may be flags.
  return value ? [{ value }] : [" ", { value: unknown(), syntax: call.syntax }, " "];
}

/** The ways through the branches of a template that `Parse` gave, with a hole for each action. */
function rendered(template: ObjectValue | undefined): Value | undefined {
  const parse = template?.lineage.find(({ name }) => name === "Parse")?.origin.call;
  const text = stringIn(parse?.args[0]);
  return text === undefined ? undefined : union([...renderings(text, PRUNE_FLAG)].map((each) => only(each.text)));
}

function hasQuotes(text: Value): boolean {
  return text.flatMap(({ atom }) => partsOf(atom)).some((part) => typeof part === "string" && /["'\\]/.test(part));
}
