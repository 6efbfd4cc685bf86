// What a render of a chart could not read or decide.
import { pathIn, TextSources } from "../../lang/helm/index.js";
import type { Failure, Render, RenderedYaml } from "../../lang/helm/index.js";
import { entriesAt, readable, remember, UNKNOWN } from "../../model/index.js";
import type { InstallGap, Problem, Scan } from "../../model/index.js";
import { contextGap, unreadGap } from "./objects.js";
import { isInstalled } from "./scope.js";

export function gapsOf(render: Render, { documents, problems }: RenderedYaml): InstallGap[] {
  const { missing, failures, instances } = render;
  const withUnknownKeys = documents.filter(({ node }) => entriesAt(node).has(UNKNOWN));
  const unread = [...failures, ...problems, ...withUnknownKeys].filter(({ path }) => isInstalled(path));
  const chartFile = (folder: string) => ({ path: pathIn(folder, "Chart.yaml"), line: 1 });
  return [
    ...missing.map(({ parent, name }) =>
      unreadGap(chartFile(parent.folder), `lacks the subchart ${name}, which is remote or packed`, "object"),
    ),
    ...unread.map(({ path }) => unreadGap({ path, line: 1 }, `lacks what ${path} renders`, "object")),
    ...gapsFromAssumptions(render),
    ...instances
      .filter(({ chart }) => chart.hasUnreadFiles)
      .map(({ chart }) => unreadGap(chartFile(chart.folder), "has values that could not be read", "field")),
    ...failures
      .filter(({ cause }) => cause === "broken")
      .map(({ path, at }) => unreadGap(at, `needs other values to render ${path}`, "field")),
  ];
}

/** The branches that write objects, and that were not taken only because of what we assumed of the cluster. */
function gapsFromAssumptions(render: Render): InstallGap[] {
  const searches = new Map<string, TextSources>();
  const sourcesOf = (kindPattern: string) =>
    remember(searches, kindPattern, () => new TextSources(new RegExp(`kind: *["']?${kindPattern}`)).index(render));
  return [...render.inputs.skippedByAssumption]
    .filter((branch) => sourcesOf("").mayWrite(branch))
    .map((branch) => ({
      ...contextGap(branch.at, `may hold more, under the condition at ${branch.at.path}:${branch.at.line}`, "object"),
      mayHideKind: (kind) => sourcesOf(`${kind.replace(/\W/g, "")}\\b`).mayWrite(branch),
    }));
}

/** Only a baseline can hide an error, so only its limits gate a change. */
export function skipUnread(
  scan: Scan,
  render: Render,
  { problems }: RenderedYaml,
  { isBaseline }: { isBaseline: boolean },
): void {
  for (const { parent, name } of render.missing) {
    scan.skip(
      pathIn(parent.folder, "Chart.yaml"),
      `names the subchart ${name}, which is remote or packed and was not read`,
    );
  }
  const failures = render.failures.map((failure) => ({ path: failure.path, ...problemOf(scan, failure) }));
  for (const { path, reason, pastLimit } of [...failures, ...problems].filter(({ path }) => isInstalled(path))) {
    if (isBaseline && pastLimit) scan.skipPastLimit(path, reason);
    else scan.skip(path, reason);
  }
}

function problemOf(scan: Scan, { path, cause, message, at }: Failure): Problem {
  const where = at.path === path ? `line ${at.line}` : `${at.path}:${at.line}`;
  const detail = readable(message).replace(/\s+/g, " ").trim().slice(0, 200);
  const reasons = {
    unreadable: detail,
    limit: `is past a limit at ${where}: ${detail}`,
    syntax: `is not a valid template at ${where}: ${detail}`,
    refused: `refuses the chart's default values at ${where}: ${detail}`,
    broken: `does not render with the chart's default values, at ${where}: ${detail}`,
  };
  return scan.tree.files.get(path)?.problem ?? { reason: reasons[cause], pastLimit: cause === "limit" };
}
