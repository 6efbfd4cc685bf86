import { createPrivateKey } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { parseEnv } from "node:util";
import { z } from "zod";
import type { PoolLimits } from "../isolation/process-pool.js";
import type { WriteLimits } from "../writes/budget.js";

export type Environment = Readonly<Record<string, string | undefined>>;

/** The operator must change a setting. The message names it, and never holds its value. */
export class SettingsError extends Error {}

/** Every setting of the server that is missing or wrong. */
export class InvalidSettings extends SettingsError {
  constructor(readonly problems: readonly string[]) {
    const hint = problems.some((problem) => problem.includes("is not set"))
      ? ["`ctrlvet setup` registers the App and writes its credentials to .env."]
      : [];
    super(["cannot start:", ...problems.map((problem) => `  ${problem}`), ...hint].join("\n"));
  }
}

export interface GitHubUrls {
  readonly web: string;
  readonly api: string;
}

export interface ServerSettings {
  readonly appId: number;
  readonly privateKey: string;
  readonly webhookSecret: string;
  readonly host: string;
  readonly port: number;
  readonly github: GitHubUrls;
  readonly redisUrl?: string;
  /** Where people reach the server, without a slash at the end. */
  readonly publicUrl?: string;
  readonly logLevel: string;
  readonly analysis: PoolLimits;
  readonly writeLimits: WriteLimits;
  readonly resyncIntervalMs: number;
  readonly drainTimeoutMs: number;
}

const LOG_LEVELS = ["trace", "debug", "info", "warn", "error", "fatal", "silent"];
const PUBLIC_URL_ERROR = "must be a plain URL, such as https://ctrlvet.example.com";
const MAX_WRITES = 100_000;
const DAY_SECONDS = 24 * 60 * 60;
/** A resync starts a failing job's attempts anew, and the one that reports the failure comes after 7.5 s of delays. */
const MIN_RESYNC_SECONDS = 15;

function wholeNumber(min: number, max: number) {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int({ error }).min(min, { error }).max(max, { error });
}

const GitHubVariables = z.object({
  GHE_HOST: z
    .string()
    .refine((host) => !/[/@?#\s]/.test(host) && URL.canParse(`https://${host}`), {
      error: "must be a host name, such as github.example.com, with no scheme or path",
    })
    .optional(),
  GHE_PROTOCOL: z.enum(["https", "http"], { error: "must be https or http" }).default("https"),
  GITHUB_API_URL: z
    .url({ protocol: /^https?$/, error: "must be a URL, such as https://api.example.ghe.com" })
    .optional(),
});

const ServerVariables = GitHubVariables.extend({
  APP_ID: z
    .string({ error: "is not set" })
    .regex(/^[1-9]\d*$/, { error: "must be the App's numeric id" })
    .transform(Number),
  WEBHOOK_SECRET: z.string({ error: "is not set" }),
  HOST: z.string().default("localhost"),
  PORT: wholeNumber(0, 65535).default(3000),
  REDIS_URL: z.url({ protocol: /^rediss?$/, hostname: /./, error: "must be a redis:// or rediss:// URL" }).optional(),
  CTRLVET_PUBLIC_URL: z
    .url({ protocol: /^https?$/, error: PUBLIC_URL_ERROR })
    // Comments link to it, so it must hold no password.
    .regex(/^[^@?#()\s]+$/, { error: PUBLIC_URL_ERROR })
    .optional(),
  LOG_LEVEL: z.enum(LOG_LEVELS, { error: `must be one of ${LOG_LEVELS.join(", ")}` }).default("info"),
  CTRLVET_ANALYSIS_PROCESSES: wholeNumber(1, 64).default(3),
  CTRLVET_ANALYSIS_SECONDS: wholeNumber(1, DAY_SECONDS).default(60),
  CTRLVET_ANALYSIS_MEMORY_MB: wholeNumber(128, 65536).default(1024),
  // GitHub allows 80 and 500. The rest is a margin for writes that are on their way.
  CTRLVET_WRITES_PER_MINUTE: wholeNumber(10, MAX_WRITES).default(75),
  CTRLVET_WRITES_PER_HOUR: wholeNumber(10, MAX_WRITES).default(480),
  CTRLVET_PULL_WRITES_PER_HOUR: wholeNumber(10, MAX_WRITES).default(200),
  CTRLVET_RESYNC_SECONDS: wholeNumber(1, DAY_SECONDS).default(600),
  CTRLVET_DRAIN_SECONDS: wholeNumber(0, DAY_SECONDS).default(25),
});

/** The process's environment over that of `.env`, as Probot has it. */
export function loadEnvironment(file = ".env"): Environment {
  return { ...(existsSync(file) ? parseEnv(readFileSync(file, "utf8")) : {}), ...withoutEmpty(process.env) };
}

/** Throws `InvalidSettings`. */
export function readSettings(environment: Environment): ServerSettings {
  const given = withoutEmpty(environment);
  const { data: variables, error } = ServerVariables.safeParse(given);
  const key = readPrivateKey(given);
  if (!variables || "problem" in key)
    throw new InvalidSettings([...problemsOf(error), ...("problem" in key ? [key.problem] : [])]);
  return {
    appId: variables.APP_ID,
    privateKey: key.pem,
    webhookSecret: variables.WEBHOOK_SECRET,
    host: variables.HOST,
    port: variables.PORT,
    github: readGitHubUrls(given),
    redisUrl: variables.REDIS_URL,
    publicUrl: variables.CTRLVET_PUBLIC_URL?.replace(/\/+$/, ""),
    logLevel: variables.LOG_LEVEL,
    analysis: {
      processes: variables.CTRLVET_ANALYSIS_PROCESSES,
      deadlineMs: variables.CTRLVET_ANALYSIS_SECONDS * 1000,
      memoryMb: variables.CTRLVET_ANALYSIS_MEMORY_MB,
    },
    writeLimits: {
      perMinute: variables.CTRLVET_WRITES_PER_MINUTE,
      perHour: variables.CTRLVET_WRITES_PER_HOUR,
      perPullHour: variables.CTRLVET_PULL_WRITES_PER_HOUR,
    },
    resyncIntervalMs: Math.max(variables.CTRLVET_RESYNC_SECONDS, MIN_RESYNC_SECONDS) * 1000,
    drainTimeoutMs: variables.CTRLVET_DRAIN_SECONDS * 1000,
  };
}

export function readGitHubUrls(environment: Environment): GitHubUrls {
  const { data: variables, error } = GitHubVariables.safeParse(withoutEmpty(environment));
  if (!variables) throw new SettingsError(problemsOf(error).join("\n"));
  if (variables.GHE_HOST) {
    const web = `${variables.GHE_PROTOCOL}://${variables.GHE_HOST}`;
    return { web, api: `${web}/api/v3` };
  }
  const api = (variables.GITHUB_API_URL ?? "https://api.github.com").replace(/\/+$/, "");
  // An Enterprise Server has its API below its site, and GitHub's own hosting on a subdomain.
  const web = api.endsWith("/api/v3") ? api.slice(0, -"/api/v3".length) : api.replace("://api.", "://");
  return { web, api };
}

function readPrivateKey({ PRIVATE_KEY, PRIVATE_KEY_PATH }: Environment): { pem: string } | { problem: string } {
  if (PRIVATE_KEY) return parsePrivateKey("PRIVATE_KEY", PRIVATE_KEY);
  if (!PRIVATE_KEY_PATH) return { problem: "PRIVATE_KEY is not set, and neither is PRIVATE_KEY_PATH" };
  try {
    return parsePrivateKey("PRIVATE_KEY_PATH", readFileSync(PRIVATE_KEY_PATH, "utf8"));
  } catch (error) {
    return { problem: `PRIVATE_KEY_PATH names no file that can be read (${(error as NodeJS.ErrnoException).code})` };
  }
}

/** Takes the forms that survive an environment variable: PEM, with its line ends escaped or lost, or in base64. */
function parsePrivateKey(name: string, given: string): { pem: string } | { problem: string } {
  const text = given.includes("-----BEGIN") ? given : Buffer.from(given, "base64").toString();
  const [, begin, body = "", end] = /(-----BEGIN [A-Z ]+-----)([^-]+)(-----END [A-Z ]+-----)/.exec(text) ?? [];
  const problem = `${name} does not give an RSA private key in PEM format`;
  try {
    const key = createPrivateKey([begin, body.replaceAll(/\\[rn]|\s/g, ""), end].join("\n"));
    if (key.asymmetricKeyType !== "rsa") return { problem };
    return { pem: key.export({ type: "pkcs8", format: "pem" }).toString() };
  } catch {
    return { problem };
  }
}

function problemsOf(error: z.ZodError | undefined): string[] {
  return [...new Set(error?.issues.map(({ path, message }) => `${String(path[0])} ${message}`))];
}

/** Deployment tools turn a setting that was left out into an empty one. */
function withoutEmpty(environment: Environment): Environment {
  return Object.fromEntries(Object.entries(environment).filter(([, value]) => value?.trim()));
}
