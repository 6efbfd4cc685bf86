import { basename, resolve } from "node:path";
import type { Target } from "./task.js";

/** Each folder once. It goes by its own name, or by the path that was given if another has that name too. */
export function folderTargets(given: readonly string[]): Target[] {
  const folders = [...new Map(given.map((folder) => [resolve(folder), folder]))];
  const names = folders.map(([path]) => basename(path));
  return folders.map(([path, folder]) => {
    const name = basename(path);
    const isUnique = name !== "" && names.indexOf(name) === names.lastIndexOf(name);
    return { name: isUnique ? name : folder.replace(/(?<=.)\/$/, ""), folder };
  });
}
