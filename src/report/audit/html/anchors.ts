// The page's ids. They come from names and not from places, so a link to a cell still works on next week's page.

export function repositoryId(name: string): string {
  return `repo:${encode(name)}`;
}

/** @param part A rule's id, or a word such as `unknown`. */
export function partId(name: string, part: string): string {
  return `${repositoryId(name)}:${encode(part)}`;
}

export function rowId(name: string): string {
  return `row:${encode(name)}`;
}

/** Leaves only what a fragment holds as it is, and keeps different names apart. */
function encode(name: string): string {
  return name.replace(/[^\w./+-]/g, (character) => `~${character.charCodeAt(0)}~`);
}
