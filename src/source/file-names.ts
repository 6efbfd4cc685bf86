// A file's name is any bytes, but a report holds text. In a name that is not UTF-8, such as a Latin-1 `café`,
// each byte above ASCII is written as in a URL: `caf%E9`.
import { isUtf8 } from "node:buffer";
import { existsSync } from "node:fs";

const ESCAPED_BYTE = /%([89A-F][0-9A-F])/g;

/** Decodes one name, a path, or git's list of paths. */
export function decodeNames(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString("latin1").replace(/[^/\0\n]+/g, (name) => {
    const nameBytes = Buffer.from(name, "latin1");
    return isUtf8(nameBytes) ? nameBytes.toString() : name.replace(/[\x80-\xff]/g, escapeByte);
  });
}

/** What the file system calls a decoded path below a folder. */
export function locationOf(folder: string, path: string): string | Buffer {
  const literal = `${folder}/${path}`;
  if (path.search(ESCAPED_BYTE) === -1 || existsSync(literal)) return literal;
  const escaped = Buffer.from(path).toString("latin1");
  const raw = escaped.replace(ESCAPED_BYTE, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  return Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(raw, "latin1")]);
}

function escapeByte(character: string): string {
  return `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
}
