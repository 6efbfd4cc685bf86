import ignore from "ignore";
import {
  answerTo,
  fileNameOf,
  folderOf,
  perScan,
  remember,
  resolvePath,
  type Scan,
  type SourceFile,
  type Tree,
} from "../../model/index.js";
import { nodeAt, itemsAt, parseYamlFile, skipProblems, textAt, type YamlNode } from "../yaml/index.js";

export interface Chart {
  readonly folder: string;
  readonly name: string;
  readonly isLibrary: boolean;
  /** Chart.yaml. */
  readonly metadata: YamlNode;
  readonly values: YamlNode | undefined;
  /** Paths from the chart's folder, without its subcharts and what .helmignore names. */
  readonly files: readonly string[];
  readonly dependencies: readonly Dependency[];
  /** Its values or list of dependencies could not be read, so no render of it is certain. */
  readonly hasUnreadFiles: boolean;
}

export interface Dependency {
  /** Its alias, if it has one. */
  readonly name: string;
  /** Undefined if it is remote or packed. */
  readonly folder: string | undefined;
  /** Paths into the parent's values. The first that holds a boolean decides. */
  readonly conditions: readonly string[];
  readonly tags: readonly string[];
  readonly imports: readonly { readonly child: string; readonly parent: string }[];
}

const CHART_FILE = "Chart.yaml";

/** Finds and loads the charts of a tree, each once. */
export const chartsOf = perScan((scan) => new Charts(scan));

function chartFolders({ tree }: Scan): string[] {
  return [...tree.files.keys()].filter((path) => fileNameOf(path) === CHART_FILE).map(folderOf);
}

export class Charts {
  /** The paths in each chart's folder, from that folder, but for those of the charts inside it. */
  readonly #files = new Map<string, string[]>();
  readonly #subcharts = new Map<string, string[]>();
  readonly #loaded = new Map<string, Chart | undefined>();

  constructor(private readonly scan: Scan) {
    for (const folder of answerTo(chartFolders, scan, undefined)) this.#files.set(folder, []);
    for (const [folder, own] of this.#files) {
      for (const path of scan.tree.listBelow(folder)) {
        if (this.folderHolding(path) === folder) own.push(folder === "" ? path : path.slice(folder.length + 1));
      }
    }
    for (const folder of this.#files.keys()) {
      const parent = this.parentOf(folder);
      if (parent !== undefined) this.#subcharts.set(parent, [...(this.#subcharts.get(parent) ?? []), folder]);
    }
  }

  get folders(): string[] {
    return [...this.#files.keys()];
  }

  /** The folder of the innermost chart that holds a path. */
  folderHolding(path: string): string | undefined {
    for (let folder = folderOf(path); ; folder = folderOf(folder)) {
      if (this.#files.has(folder)) return folder;
      if (folder === "") return undefined;
    }
  }

  /** The chart in whose charts/ folder this one lies. */
  parentOf(folder: string): string | undefined {
    const parent = folderOf(folderOf(folder));
    return folderOf(folder) === pathIn(parent, "charts") && this.#files.has(parent) ? parent : undefined;
  }

  /** The folders of a chart and of all that it may install. Unlike `load`, it reads no values and reports nothing. */
  withDependencies(folder: string): Set<string> {
    const members = new Set([folder]);
    for (const member of members) {
      for (const subchart of this.#subcharts.get(member) ?? []) members.add(subchart);
      for (const entry of this.#listed(member, (path) => this.scan.tree.files.get(path))) {
        members.add(this.#linked(member, entry) ?? member);
      }
    }
    return members;
  }

  /** Undefined, and listed as skipped, if its Chart.yaml can't be read. */
  load(folder: string): Chart | undefined {
    return remember(this.#loaded, folder, () => this.#load(folder));
  }

  #load(folder: string): Chart | undefined {
    const { scan } = this;
    let hasUnreadFiles = false;
    const read = (path: string) => {
      const file = scan.read(path);
      const problems = file ? parseYamlFile(file).problems : [];
      skipProblems(scan, problems);
      hasUnreadFiles ||= file ? problems.length > 0 : scan.tree.files.has(path);
      return file;
    };

    const metadata = rootOf(read(pathIn(folder, CHART_FILE)));
    if (metadata?.kind !== "map") {
      if (!hasUnreadFiles) scan.skip(pathIn(folder, CHART_FILE), "does not describe a chart");
      return undefined;
    }
    const files = withoutIgnored(scan.tree, folder, this.#files.get(folder) ?? []);
    return {
      folder,
      name: textAt(metadata, "name") ?? "",
      isLibrary: textAt(metadata, "type") === "library",
      metadata,
      values: rootOf(read(pathIn(folder, "values.yaml"))),
      files,
      dependencies: this.#dependencies(folder, this.#listed(folder, read), files),
      hasUnreadFiles,
    };
  }

  #listed(folder: string, read: (path: string) => SourceFile | undefined): YamlNode[] {
    return [CHART_FILE, "requirements.yaml"].flatMap((name) =>
      itemsAt(rootOf(read(pathIn(folder, name))), "dependencies"),
    );
  }

  #dependencies(folder: string, listed: readonly YamlNode[], files: readonly string[]): Dependency[] {
    const present = new Map<string, string | undefined>();
    for (const path of files) {
      // Without an extension it is a link to a folder.
      const [, archive, link] = /^charts\/(?:([^/]+?)(?:-v?\d+\.\d[^/]*)?\.tgz|([a-z][^/.]*))$/.exec(path) ?? [];
      const packed = archive ?? link;
      if (packed) present.set(packed, undefined);
    }
    for (const subchart of this.#subcharts.get(folder) ?? []) {
      const metadata = rootOf(this.scan.tree.files.get(pathIn(subchart, CHART_FILE)));
      present.set(textAt(metadata, "name") ?? subchart, subchart);
    }

    const names = new Set(listed.map((entry) => textAt(entry, "name")));
    // Helm installs all that lies in charts/, listed or not.
    const unlisted = [...present].filter(([name]) => !names.has(name));
    return [
      ...listed.map((entry) =>
        dependencyOf(entry, present.get(textAt(entry, "name") ?? "") ?? this.#linked(folder, entry)),
      ),
      ...unlisted.map(([name, folder]) => ({ name, folder, conditions: [], tags: [], imports: [] })),
    ];
  }

  /** The chart of this tree that a `file://` repository names. */
  #linked(folder: string, entry: YamlNode): string | undefined {
    const repository = textAt(entry, "repository");
    const target = repository?.startsWith("file://") ? resolvePath(folder, repository.slice(7)) : undefined;
    return target !== undefined && this.#files.has(target) ? target : undefined;
  }
}

function dependencyOf(entry: YamlNode, folder: string | undefined): Dependency {
  return {
    name: textAt(entry, "alias") || (textAt(entry, "name") ?? ""),
    folder,
    conditions: (textAt(entry, "condition") ?? "").trim().split(",").filter(Boolean),
    tags: itemsAt(entry, "tags").flatMap((tag) => textAt(tag) ?? []),
    imports: itemsAt(entry, "import-values").map((item) =>
      nodeAt(item, "child")
        ? { child: textAt(item, "child") ?? "", parent: textAt(item, "parent") ?? "" }
        : { child: `exports.${textAt(item)}`, parent: "" },
    ),
  };
}

function withoutIgnored(tree: Tree, folder: string, files: readonly string[]): string[] {
  const patterns = tree.files.get(pathIn(folder, ".helmignore"))?.text ?? "";
  // Helm's negation is not Git's, and a pattern full of stars can take for ever to match.
  const usable = patterns.split("\n").filter((line) => !line.startsWith("!") && line.split("*").length <= 4);
  const ignored = ignore({ ignorecase: false, allowRelativePaths: true }).add(["templates/.?*", ...usable]);
  return files.filter((path) => !ignored.ignores(path));
}

function rootOf(file: SourceFile | undefined): YamlNode | undefined {
  return file && parseYamlFile(file).documents[0];
}

export function pathIn(folder: string, path: string): string {
  return folder === "" ? path : `${folder}/${path}`;
}
