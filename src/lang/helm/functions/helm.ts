import { TemplateError } from "../errors.js";
import { TracedText } from "../traced-text.js";
import { textOf, Unknown } from "../value.js";
import { asPartialString, asString, notKnown, printed, type Functions } from "./arguments.js";

export const HELM_FUNCTIONS: Functions = {
  include: ([name, data = null], call) => call.include(asString(name), data) ?? notKnown(),
  tpl: ([source, data = null], call) => call.tpl(source instanceof TracedText ? source : asPartialString(source), data),

  fail([message], call) {
    throw new TemplateError("refused", printed(message, call));
  },

  required([message, value = null], call) {
    if (value !== null && textOf(value) !== "") return value;
    // Every install gives this value. We just don't know as what.
    if (call.inputs.noteRequired()) return new Unknown(`required ${printed(message, call).slice(0, 80)}`, true);
    throw new TemplateError("refused", printed(message, call));
  },
};
