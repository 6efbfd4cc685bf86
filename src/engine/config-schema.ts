import { z } from "zod";
import { families, rules } from "../../rules/index.js";
import { DEFAULT_CONFIG as DEFAULTS, DEFAULT_LABELS, SEVERITIES } from "../model/index.js";
import { HOUSE_RULE_KEY, houseSchema } from "./house-config.js";

const MAX_OVERRIDES = 100;

const text = z.string().min(1);
const field = z.string().regex(/^\w+(\.[\w-]+)+$/, "must be a field path, such as spec.prune");
const label = text.max(50);
const level = z.enum(["off", ...SEVERITIES]);
const ruleNames = [...families.map(({ name }) => `${name}/*`), "house/*", ...rules.map(({ id }) => id)];

const levels = z
  .object(Object.fromEntries(ruleNames.map((name) => [name, level.optional()])))
  .catchall(level)
  .check(({ value, issues }) => {
    const keys = Object.keys(value).filter((key) => !ruleNames.includes(key) && !HOUSE_RULE_KEY.test(key));
    if (keys.length > 0) issues.push({ code: "unrecognized_keys", keys, input: value });
  })
  .meta({ patternProperties: { [HOUSE_RULE_KEY.source]: { enum: level.options } }, additionalProperties: false });

const labels = z
  .strictObject({
    approved: label.default(DEFAULT_LABELS.approved),
    changesNeeded: label.default(DEFAULT_LABELS.changesNeeded),
  })
  .refine((names) => names.approved.toLowerCase() !== names.changesNeeded.toLowerCase(), "needs two different names");

const helper = z
  .string()
  .regex(/^[\w.~-]+(\/[\w.~-]+)+\.\w+$/, "must be a full import path and a name, such as example.com/kit.ShouldSkip");

const pause = z.strictObject({
  deletion: z
    .enum(["block", "allow", "any"])
    .optional()
    .describe(
      "Whether pause must block deletion, must allow it, or may do either. If it is not set, pause must block deletion for Cluster API's kinds, and other kinds may do either.",
    ),
  require: z
    .enum(["contract", "all"])
    .default(DEFAULTS.pause.require)
    .describe("Which reconcilers must honour pause: those of Cluster API's contracts, or of every custom kind."),
  switches: z.array(text).default([]).describe("Your own pause switches: annotation keys, or fields as spec.NAME."),
  helpers: z
    .array(helper)
    .default([])
    .describe(
      "What another Go module supplies, as IMPORT/PATH.Name or IMPORT/PATH.Type.Name: a function whose true result means paused, or a constant that holds a switch's annotation key.",
    ),
  switchesOnly: z
    .boolean()
    .default(DEFAULTS.pause.switchesOnly)
    .describe("Besides Cluster API's two signals, accept only the listed switches and helpers as pause checks."),
});

const certs = z.strictObject({
  exclusive: z
    .boolean()
    .default(DEFAULTS.certs.exclusive)
    .describe("Forbid cert-manager and wrangler in one install, even where they don't collide."),
});

const prune = z.strictObject({
  resources: z
    .array(
      z.strictObject({
        group: text,
        kind: text,
        enabled: field.default("spec.prune"),
        allowlist: field.default("spec.pruneAllowlist"),
      }),
    )
    .default([])
    .describe("Custom resources that prune, with the fields that switch it on and limit it."),
});

const approval = z.strictObject({
  enabled: z.boolean().default(DEFAULTS.approval.enabled).describe("Run the OWNERS workflow: /approve, /lgtm, /hold."),
  releaseNotes: z
    .boolean()
    .default(DEFAULTS.approval.releaseNotes)
    .describe("In that workflow, also require a release-note block or /release-note-none."),
});

/** The keys that a config, a policy and a policy's overrides share. */
const settings = z.strictObject({
  mode: z
    .enum(["enforce", "advisory"])
    .default(DEFAULTS.mode)
    .describe("In advisory mode the App's check concludes neutral where it would fail."),
  rules: levels
    .default({})
    .describe("A severity for a rule or a whole family. A rule's own wins, and notes are never raised."),
  exclude: z.array(text).default([]).describe("Globs of paths that get no findings."),
  comments: z.enum(SEVERITIES).default(DEFAULTS.comments).describe("The least severity that gets a review comment."),
  waivers: z
    .enum(["any", "base"])
    .default(DEFAULTS.waivers)
    .describe("With base, a waiver that the change itself adds doesn't count."),
  labels: z
    .union([z.literal(false), labels])
    .default(DEFAULT_LABELS)
    .describe("The names of the two verdict labels, or false for none."),
  pause: pause.prefault({}),
  certs: certs.prefault({}),
  prune: prune.prefault({}),
  approval: approval.prefault({}),
  house: houseSchema,
});

const paths = z.array(text).min(1).describe("Globs of the paths that this override is for.");
const byPath = settings.pick({ rules: true, pause: true });

/** The App matches these in its server, so nothing is let in that could make a match slow. */
const repositoryGlob = text
  .max(100)
  .regex(/^[\w.*?{},[\]-]+$/, "must be a repository's name without its owner, or a glob of such names")
  .refine((glob) => glob.replace(/[^*{]/g, "").length <= 4, "may have at most four of * and {");

const policyOverride = z
  .strictObject({
    repos: z.array(repositoryGlob).min(1).optional().describe("Globs of the repositories that this override is for."),
    paths: paths.optional(),
    // Without their defaults, so that the check below sees what was written.
    ...Object.fromEntries(Object.entries(settings.shape).map(([key, schema]) => [key, schema.unwrap().optional()])),
  })
  .superRefine(({ repos, paths, ...values }, context) => {
    if (!repos && !paths) context.addIssue("needs repos or paths");
    for (const key of paths ? Object.keys(values) : []) {
      if (key in byPath.shape) continue;
      context.addIssue({ code: "custom", path: [key], message: "can't be set by path: only rules and pause can" });
    }
  });

/** The one definition of the config file. ctrlvet.schema.json is generated from it. */
export const configSchema = settings
  .extend({
    overrides: z
      .array(z.strictObject({ paths, ...byPath.shape }))
      .max(MAX_OVERRIDES)
      .default([])
      .describe("Other rules and pause settings for some paths. A later override wins."),
  })
  .meta({ title: "ctrlvet config", description: "The settings in .github/ctrlvet.yml." });

/** The one definition of the policy. ctrlvet-policy.schema.json is generated from it. */
export const policySchema = settings
  .extend({
    locked: z.array(settings.keyof()).default([]).describe("The keys that a repository may tighten but not loosen."),
    overrides: z
      .array(policyOverride)
      .max(MAX_OVERRIDES)
      .default([])
      .describe("Other settings for some repositories, or other rules and pause settings for some paths."),
  })
  .meta({
    title: "ctrlvet policy",
    description: "The settings in ctrlvet-policy.yml, for all of an owner's repositories.",
  });
