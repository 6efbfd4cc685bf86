// The switches and helpers that the config lists, in the terms of one Go module.
import { constantOf, type GoPackage } from "../../../lang/go/index.js";
import { memberIn, type ObjectValue } from "../../../lang/go/interpret/index.js";
import type { Settings } from "../../../model/index.js";
import { packagesOf } from "../../controllers/go/index.js";

export type Listed = Settings["pause"];

/** A listed constant that the repository holds is read as its text, so that text is a switch too. */
export function listedFor(home: GoPackage): Listed {
  const { pause } = home.program.scan.settings;
  const keys = pause.helpers.flatMap((id) => {
    const dot = id.lastIndexOf(".");
    const declaration = home.imported(id.slice(0, dot))?.lookUp(id.slice(dot + 1));
    const text =
      declaration && "value" in declaration && declaration.value && constantOf(declaration.file, declaration.value);
    return typeof text === "string" ? [text] : [];
  });
  return { ...pause, switches: [...pause.switches, ...keys] };
}

export function isListedMethod(receiver: ObjectValue, name: string, { helpers }: Listed): boolean {
  const namesakes = helpers.filter((id) => id.endsWith(`.${name}`));
  if (namesakes.length === 0) return false;
  const member = memberIn(receiver, name);
  const owners = member?.kind === "external" ? member.owners : member?.kind === "method" ? [member.owner] : [];
  if ([receiver.typeId, ...owners.map(({ id }) => id)].some((type) => namesakes.includes(`${type}.${name}`)))
    return true;
  // Of what `kit.NewGate()` returns, only the package is known.
  return !receiver.type && packagesOf(receiver, name).some((path) => namesakes.some((id) => id.startsWith(`${path}.`)));
}
