/** What each layer may import besides itself. src/cli may import anything. docs/architecture.md gives the reasons. */
const MAY_IMPORT = {
  "src/model": [],
  "src/source": ["src/model"],
  "src/lang": ["src/model"],
  "src/facts": ["src/model", "src/lang"],
  rules: ["src/model"],
  "src/house": ["src/model"],
  "src/engine": ["src/model", "src/lang", "src/facts", "src/house", "rules"],
  "src/report": ["src/model"],
  "src/github": ["src/model"],
  "src/bot": ["src/model", "src/engine", "src/report", "src/github", "src/lang/yaml"],
};

const layers = Object.entries(MAY_IMPORT).map(([layer, allowed]) => ({
  name: `layer-${layer.replace("src/", "")}`,
  comment: `${layer} may import only ${allowed.join(", ") || "itself"}.`,
  severity: "error",
  from: { path: `^${layer}/` },
  to: { pathNot: [layer, ...allowed].map((folder) => `^${folder}/`) },
}));

export default {
  forbidden: [
    ...layers,
    {
      name: "no-folder-cycle",
      comment: "Folders import each other in a cycle. Move what they share to a folder below both.",
      severity: "error",
      scope: "folder",
      from: {},
      to: { circular: true },
    },
  ],
  options: {
    includeOnly: "^(src|rules)/",
    // An import of types alone counts too.
    tsPreCompilationDeps: true,
  },
};
