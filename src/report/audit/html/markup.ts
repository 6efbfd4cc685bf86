import { webAddressOf } from "../../../model/index.js";
import { printable } from "../../printable.js";

/** HTML that is known to be safe. Any string that is not wrapped in one is text. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

/** A template whose values are escaped, in elements and in quoted attributes alike. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.map((part, index) => part + sourceOf(values[index])).join(""));
}

/** Text in which `code spans` render, as rules' messages have them. */
export function prose(text: string): Content {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? markup`<code>${part}</code>` : part));
}

/** A link that leaves the page, or the bare label unless the address is http(s). */
export function link(label: Content, address: string | undefined): Content {
  const href = webAddressOf(address);
  return href === undefined ? label : markup`<a href="${href}">${label}</a>`;
}

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (content === false || content === undefined) return "";
  if (typeof content === "object") return content.map(sourceOf).join("");
  // With `[` escaped, a CI log that shows the page finds no `##[command]` in it.
  return printable(String(content)).replace(/[&<>"'[]/g, (character) => `&#${character.charCodeAt(0)};`);
}
