import { RecordingScan } from "../../../src/engine/scan.js";
import { loadGo } from "../../../src/lang/go/index.js";
import { DEFAULT_CONFIG } from "../../../src/model/index.js";
import { treeOf, type Files } from "../../support/trees.js";

/** The Go program of some files, in the module example.com/m unless they bring their own go.mod. */
export function programOf(files: Files) {
  const scan = new RecordingScan(treeOf({ "go.mod": "module example.com/m\n", ...files }), DEFAULT_CONFIG, () => false);
  const program = loadGo(scan);
  return { scan, program, file: (path: string) => program.file(scan.tree.files.get(path)) };
}
