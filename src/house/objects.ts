// Rendered objects, as expressions see them. This view is public: docs/house-rules.md describes it.
import {
  isResolved,
  nodeAt,
  once,
  remember,
  spellLocation,
  type Install,
  type KubeObject,
  type Location,
  type YamlMap,
  type YamlNode,
  type YamlScalar,
} from "../model/index.js";
import { fieldsOf, MORE_FIELDS, Unknown, type Fields, type Key, type Value } from "./value.js";

export interface ObjectView {
  readonly object: KubeObject;
  readonly value: Value;
  /** Why it may be installed otherwise than it was rendered, or not at all. */
  readonly doubt?: Unknown;
}

/** The install's objects. An unknown at the end stands for those that could not be read or rendered. */
export function viewObjects({ name, objects }: Install): (ObjectView | Unknown)[] {
  // The other gaps are about what else is applied with it, and that is judged as an install of its own.
  const gaps = objects.unresolved.filter(({ isUnread, mayHideKind }) => isUnread || mayHideKind);
  const gapThatHides = (what: "object" | "field") => {
    const gap = gaps.find(({ mayHide }) => mayHide.includes(what));
    return gap && new Unknown(`the install ${name} ${gap.reason}`);
  };
  const ofFields = gapThatHides("field");
  const ofObjects = gapThatHides("object");
  const views = objects.items.map((object) => {
    const doubt = object.uncertain ? new Unknown("it depends on a condition that can't be evaluated") : ofFields;
    return { object, doubt, value: doubt ? onlyIdentityOf(object, doubt) : valueOf(object.node) };
  });
  return ofObjects ? [...views, ofObjects] : views;
}

function onlyIdentityOf({ node }: KubeObject, doubt: Unknown): Fields {
  const valueAt = (...path: string[]) => {
    const found = nodeAt(node, ...path);
    return found ? valueOf(found) : doubt;
  };
  return fieldsOf({
    apiVersion: valueAt("apiVersion"),
    kind: valueAt("kind"),
    metadata: fieldsOf({ name: valueAt("metadata", "name"), [MORE_FIELDS]: doubt }),
    [MORE_FIELDS]: doubt,
  });
}

/** Rules and installs share nodes. */
const maps = new WeakMap<YamlMap, Fields>();

function valueOf(node: YamlNode): Value {
  switch (node.kind) {
    case "unknown":
      return unknownAt(node);
    case "scalar":
      return scalarOf(node);
    case "list":
      return node.items.map(valueOf);
    case "map":
      return remember(maps, node, () => fieldsIn(node));
  }
}

/** The API server drops a field that is null. A CRD's schema is large, so nothing is converted until it is read. */
function fieldsIn({ entries }: YamlMap): Fields {
  const fields = new Map<Key, Value | (() => Value)>();
  let gap: Unknown | undefined;
  for (const [key, entry] of entries) {
    const { value } = entry;
    if (!isResolved(key)) gap ??= unknownAt(entry);
    else if (value.kind !== "scalar" || value.value !== null) {
      fields.set(
        key,
        once(() => valueOf(value)),
      );
    }
  }
  return gap ? fields.set(MORE_FIELDS, gap) : fields;
}

function scalarOf(scalar: YamlScalar): Value {
  const { value, text } = scalar;
  if (typeof value === "string") return isResolved(value) ? value : unknownAt(scalar);
  if (typeof value !== "number" || !Number.isInteger(value)) return value;
  // Kubernetes reads a file mode such as 0644 as octal.
  return /^0[0-7]+$/.test(text) ? BigInt(`0o${text}`) : BigInt(value);
}

function unknownAt(at: Location): Unknown {
  return new Unknown(`the value at ${spellLocation(at)} is known only when it is installed`);
}
