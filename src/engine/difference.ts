import { folderOf, type TreeDifference, type Tree } from "../model/index.js";

/** Where two trees differ. They must share the `SourceFile` of each file that is the same. */
export function differenceOf(first: Tree, second: Tree): TreeDifference {
  const inFirst = pathsOf(first);
  const inSecond = pathsOf(second);
  const all = [...new Set([...inFirst, ...inSecond])];
  const files = new Set(all.filter((path) => first.files.get(path) !== second.files.get(path)));

  const folders = new Set<string>();
  for (const path of all.filter((each) => inFirst.has(each) !== inSecond.has(each))) {
    for (let folder = folderOf(path); !folders.has(folder); folder = folderOf(folder)) folders.add(folder);
  }
  return { touchesFile: (path) => files.has(path), touchesLayoutOf: (folder) => folders.has(folder) };
}

function pathsOf({ files, otherPaths }: Tree): Set<string> {
  return new Set([...files.keys(), ...otherPaths]);
}
