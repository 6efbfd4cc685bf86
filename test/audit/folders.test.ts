import { micromark } from "micromark";
import { gfmTable, gfmTableHtml } from "micromark-extension-gfm-table";
import { describe, expect, test } from "vitest";
import { siteOf } from "../../src/source/revision.js";
import { CLEAN, CONFIG, FAULTY, FIXED, prune, RULE, script, SCRIPT } from "../bot/fixtures.js";
import { DELETES_SECRET, house, manifest, NO_SECRET_DELETES, operator } from "../house/fixtures.js";
import { caseForEachParser } from "../support/cases.js";
import { checkJson, ctrlvet, folderWith, git, repositoryWith, write } from "../support/folders.js";
import { auditJson, fileWith, foldersWith, MARKUP } from "./fixtures.js";

const WAIVED = { [SCRIPT]: script(`# ctrlvet:ignore ${RULE} the namespace holds nothing else`, prune()) };
const policyWith = (text: string) => ["--policy", fileWith(text, "policy.yml")];

test.each(["1", "3"])("each report is that of check, in the order given, with %s processes", (jobs) => {
  const twins = [operator(DELETES_SECRET), operator("")].map((code) => ({ ...code, ...house(NO_SECRET_DELETES) }));
  const folders = [...caseForEachParser().map(({ head }) => head), ...twins].map(folderWith);
  const { status, version, repositories } = auditJson(...folders, "--jobs", jobs);
  expect([status, version]).toEqual([1, 1]);
  expect(repositories.map(({ report }) => report)).toEqual(
    folders.map((folder) => ({ ...checkJson(folder), status: undefined })),
  );
});

test("the text has a row for each repository, and totals by rule", () => {
  const folders = foldersWith({ faulty: FAULTY, fixed: FIXED, waived: WAIVED, prose: CLEAN });
  const { stdout, stderr } = ctrlvet(["audit", ...folders]);
  expect(stderr).toBe("");
  expect(stdout.replace(/ {2,}/g, " | ").split("\n")).toEqual([
    "Repository | Commit | Errors | Warnings | Waivers | Unknowns | Checked",
    "faulty | - | 1 | 0 | 0 | 0 | 0 reconcilers, 1 use of prune",
    "fixed | - | 0 | 0 | 0 | 0 | 0 reconcilers, 1 use of prune",
    "waived | - | 0 | 0 | 1 | 0 | 0 reconcilers, 1 use of prune",
    "prose | - | - | - | - | - | Nothing was checked",
    "",
    "Rule | Errors | Warnings | Notes | Waivers | Repositories",
    `${RULE} | 1 | 0 | 0 | 1 | 2`,
    "",
    "Policy: none. No repository has a config.",
    "4 repositories: 1 error, 1 waived. Nothing was checked in 1.",
    "",
  ]);
});

test("the exit status is that of check", () => {
  const [lax] = foldersWith({ lax: { ...FAULTY, [CONFIG]: `rules: { ${RULE}: warning }` } });
  expect(auditJson(lax).status).toBe(0);
  expect(auditJson(lax, "--fail-on", "warning").status).toBe(1);
  expect(auditJson(lax, "--fail-on", "warning", "--rule", "pause").status).toBe(0);
});

test("a repository that can't be read says why, exits with 2, and does not stop the rest", () => {
  const folders = foldersWith({
    absent: {},
    misspelt: { [CONFIG]: "mdoe: advisory" },
    mistyped: { ...house({ each: "object", require: "object.size" }), ...manifest("Pod", { size: 1 }) },
    faulty: FAULTY,
  });
  const { status, stderr, repositories } = auditJson(...folders, "--jobs", "1");
  expect(status).toBe(2);
  expect(repositories).toMatchObject([
    { name: "absent", commit: null, error: expect.stringContaining("does not exist") },
    { error: expect.stringMatching(/^.github\/ctrlvet.yml:1: unknown key mdoe/) },
    { error: expect.stringMatching(/^.github\/ctrlvet.yml:4: house\/own: `require` must give true or false/) },
    { report: { findings: [{ rule: RULE }] } },
  ]);
  expect(stderr.match(/^ctrlvet: \w+/gm)).toEqual(["ctrlvet: absent", "ctrlvet: misspelt", "ctrlvet: mistyped"]);
});

test("folders of one name go by their paths, and a repeated one counts once", () => {
  const cwd = folderWith({ "a/app/x.sh": "", "b/app/x.sh": "", "c/x.sh": "" });
  const { stdout } = ctrlvet(["audit", "a/app", "b/app/", "c", "./c", "--format", "json"], { cwd });
  expect(JSON.parse(stdout).repositories.map(({ name }) => name)).toEqual(["a/app", "b/app", "c"]);
});

test("a clone has its commit and its site, and says if it was edited", () => {
  const clone = repositoryWith(FAULTY);
  git(clone, "remote", "add", "origin", "git@example.com:acme/widgets.git");
  const revision = { commit: git(clone, "rev-parse", "HEAD"), url: "https://example.com/acme/widgets" };
  const [clean] = auditJson(clone).repositories;
  expect([clean, clean.modified]).toEqual([expect.objectContaining(revision), undefined]);
  write(clone, FIXED);
  expect(auditJson(`${clone}/hack`).repositories).toMatchObject([{ ...revision, prefix: "hack/", modified: true }]);
});

test.each([
  ["https://robot:password@example.com/acme/widgets.git", "https://example.com/acme/widgets"],
  ["ssh://git@example.com:2222/acme/widgets/", "https://example.com/acme/widgets"],
  ["../widgets", undefined],
  ["file:///srv/widgets", undefined],
])("the remote %s is seen at %s", (remote, site) => {
  expect(siteOf(remote)).toBe(site);
});

describe("a policy", () => {
  test("applies to each by its name, and a vain attempt to loosen it is listed", () => {
    const policy = policyWith(`locked: [rules]\noverrides: [{ repos: ["lab-*"], rules: { ${RULE}: warning } }]`);
    const folders = foldersWith({ "lab-a": FAULTY, shop: { ...FAULTY, [CONFIG]: `rules: { ${RULE}: off }` } });
    const { stdout } = ctrlvet(["audit", ...folders, ...policy]);
    expect(stdout).toMatch(/^lab-a +- +0 +1 .*\nshop +- +1 +0 /m);
    expect(stdout).toContain(`shop: ${CONFIG}:1: ignored: The policy locks rules`);
    expect(stdout).toContain(`Policy: ${policy[1]}. These have a config: shop.`);
  });

  test("that is broken stops the audit, with its line", () => {
    expect(ctrlvet(["audit", folderWith(FAULTY), ...policyWith("\nlokced: []")])).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("policy.yml:2: unknown key lokced"),
    });
  });

  test("has a house rule pointed out only if it is idle in every repository", () => {
    const policy = policyWith(house(NO_SECRET_DELETES)[CONFIG]);
    const [idle, busy] = foldersWith({ idle: operator(""), busy: operator(DELETES_SECRET) });
    const remark = "was unknown or unmatched in every repository";
    expect(ctrlvet(["audit", idle, ...policy]).stdout).toContain(remark);
    expect(ctrlvet(["audit", idle, busy, ...policy]).stdout).not.toContain(remark);
  });
});

describe("--since", () => {
  const since = (repositories) => ["--since", fileWith(auditJson(...foldersWith(repositories)).stdout)];
  const changesOf = (before, after) => {
    const [{ since: changes }] = auditJson(...foldersWith({ app: after }), ...since({ app: before })).repositories;
    return [changes.new.length, changes.fixed.length, ...changes.hidden.map(({ why }) => why)];
  };
  const lax = { [CONFIG]: `rules: { ${RULE}: warning }` };
  const deletes = (body: string) => ({ ...operator(body), ...house(NO_SECRET_DELETES, "rules: { pause/*: off }") });

  test.each([
    ["a new fault is new", FIXED, FAULTY, [1, 0]],
    ["a repair is fixed", FAULTY, FIXED, [0, 1]],
    ["a fault that moves is neither", FAULTY, { "other.sh": script("echo moved", prune()) }, [0, 0]],
    ["a second copy is new", FAULTY, { [SCRIPT]: script(prune(), prune()) }, [1, 0]],
    ["a risen severity is new", { ...FAULTY, ...lax }, FAULTY, [1, 0]],
    ["a waiver fixes nothing", FAULTY, WAIVED, [0, 0, "it is waived"]],
    ["nor does a setting", FAULTY, { ...FAULTY, [CONFIG]: "rules: { prune/*: off }" }, [0, 0, "its rule is off"]],
    ["nor an exclusion", FAULTY, { ...FAULTY, [CONFIG]: "exclude: [hack]" }, [0, 0, "its file is excluded"]],
    [
      "nor code that can't be followed",
      deletes(DELETES_SECRET),
      deletes("r.Delete(ctx, platform.Stale(loom))"),
      [0, 0, "its subject can no longer be checked"],
    ],
  ])("%s", (_, before, after, changes) => {
    expect(changesOf(before, after)).toEqual(changes);
  });

  test("names the repositories that came, went, or can't be compared", () => {
    const earlier = since({ gone: FAULTY, unread: {}, mended: FAULTY });
    const { stdout } = ctrlvet(["audit", ...foldersWith({ come: FAULTY, unread: FAULTY, mended: FIXED }), ...earlier]);
    expect(stdout).toContain(`come: ${SCRIPT}:3: new: error ${RULE}`);
    expect(stdout).toContain(`mended: ${SCRIPT}:3: fixed: error ${RULE}`);
    expect(stdout).toContain("1 new, 1 fixed. Not compared, as unread then or now: unread. No longer audited: gone.");
  });

  test.each([
    ["", "is not JSON"],
    ['{ "version": 1, "findings": [] }', "is not what `ctrlvet audit --format json` prints: repositories"],
    ['{ "version": 2, "repositories": [] }', "prints: version"],
  ])("refuses the file %j", (content, cause) => {
    expect(ctrlvet(["audit", folderWith(), "--since", fileWith(content)])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(cause),
    });
  });
});

describe("--from", () => {
  test.each(["text", "json", "markdown", "html"])("prints a saved audit as %s, with its exit status", (format) => {
    const folders = foldersWith({ faulty: FAULTY, waived: WAIVED });
    const direct = ctrlvet(["audit", ...folders, "--format", format]);
    const saved = ctrlvet(["audit", "--from", fileWith(auditJson(...folders).stdout), "--format", format]);
    const withoutDate = ({ stdout }) => stdout.replace(/\d{4}-\d\d-\d\d/g, "");
    expect([saved.status, withoutDate(saved)]).toEqual([1, withoutDate(direct)]);
  });

  test.each(["utf8", "utf16le"] as const)("reads %s with a byte order mark", (encoding) => {
    const { stdout, repositories } = auditJson(folderWith(FAULTY));
    expect(auditJson("--from", fileWith(Buffer.from(`\ufeff${stdout}`, encoding))).repositories).toEqual(repositories);
  });
});

describe("text from a repository", () => {
  const name = MARKUP.replaceAll("/", "");
  const render = (format: string) => {
    const earlier = fileWith(auditJson(folderWith()).stdout);
    const folders = foldersWith({ [name]: { [`${name}.sh`]: script(prune()) }, broken: { [CONFIG]: `"${name}": 1` } });
    return ctrlvet(["audit", ...folders, "--since", earlier, "--format", format]);
  };

  test.each(["text", "json", "markdown", "html"])("gives a terminal or a CI log nothing to obey in %s", (format) => {
    const { stdout, stderr } = render(format);
    expect(stdout).toContain("onerror");
    for (const command of ["\u001b", "##["]) expect(stdout + stderr).not.toContain(command);
  });

  test("stays in its cell of the Markdown, and links nothing", () => {
    const options = { allowDangerousHtml: true, extensions: [gfmTable()], htmlExtensions: [gfmTableHtml()] };
    const html = micromark(render("markdown").stdout, options);
    expect(html).not.toMatch(/<img|<a /);
    expect(html).toMatch(/<td>&lt;img[^<]*\| @\u200bteam[^<]*<\/td>\n<td>-<\/td>\n<td align="right">1</);
  });
});

test.each([
  [[], "give folders, --org or --from"],
  [[".", "--org", "acme"], "give folders, --org or --from"],
  [["--org", "acme/widgets"], "--org takes the name of an organisation or a user"],
  [[".", "--jobs", "0"], "must be a whole number"],
  [[".", "--rule", "prune/no-alowlist"], `Did you mean ${RULE}?`],
  [[".", "--rule", "house/ours"], "house/ours is not a rule"],
  [[".", "--since", "absent.json"], "absent.json can't be read"],
])("audit %j is refused", (args, cause) => {
  expect(ctrlvet(["audit", ...args], { cwd: folderWith() })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  });
});
