import { generateKeyPairSync } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { loadEnvironment, readSettings } from "../../src/bot/server/settings.js";
import { CREDENTIALS, PEM, PKCS8 } from "./credentials.js";

const folder = mkdtempSync(join(tmpdir(), "ctrlvet-settings-"));
afterAll(() => rmSync(folder, { recursive: true }));

test("every missing setting is named at once", () => {
  expect(() => readSettings({})).toThrow(/APP_ID is not set\n.*WEBHOOK_SECRET is not set\n.*PRIVATE_KEY is not set/);
});

const ellipticKey = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });

test.each([
  [{ WEBHOOK_SECRET: "" }, "WEBHOOK_SECRET is not set"],
  [{ APP_ID: "Iv1.abc" }, "APP_ID must be the App's numeric id"],
  [{ PRIVATE_KEY: PEM.slice(0, 400) }, "PRIVATE_KEY does not give an RSA private key"],
  [{ PRIVATE_KEY: ellipticKey }, "PRIVATE_KEY does not give an RSA private key"],
  [{ PRIVATE_KEY: "", PRIVATE_KEY_PATH: join(folder, "none.pem") }, "PRIVATE_KEY_PATH names no file"],
  [{ PORT: "http" }, "PORT must be a whole number from 0 to 65535"],
  [{ GHE_HOST: "https://github.example.com" }, "GHE_HOST must be a host name"],
  [{ GHE_PROTOCOL: "ssh" }, "GHE_PROTOCOL must be https or http"],
  [{ GITHUB_API_URL: "api.example.ghe.com" }, "GITHUB_API_URL must be a URL"],
  [{ REDIS_URL: "cache:6379" }, "REDIS_URL must be a redis://"],
  [{ REDIS_URL: "redis://" }, "REDIS_URL must be a redis://"],
  [{ LOG_LEVEL: "loud" }, "LOG_LEVEL must be one of"],
  [{ CTRLVET_ANALYSIS_PROCESSES: "0" }, "CTRLVET_ANALYSIS_PROCESSES must be a whole number from 1"],
])("refuses a setting, without repeating its value: %#, $1", (variables, message) => {
  expect(() => readSettings({ ...CREDENTIALS, ...variables })).toThrow(message);
  expect(() => readSettings({ ...CREDENTIALS, ...variables })).not.toThrow(PEM.split("\n")[1]);
});

test.each([
  ["as it was downloaded", PEM],
  ["in PKCS #8", PKCS8],
  ["with escaped line ends", PEM.replaceAll("\n", "\\n")],
  ["on one line", PEM.replaceAll("\n", " ")],
  ["with Windows line ends, in quotes", `"${PEM.replaceAll("\n", "\r\n")}"`],
  ["in base64", Buffer.from(PEM).toString("base64")],
])("reads a private key %s", (_, PRIVATE_KEY) => {
  expect(readSettings({ ...CREDENTIALS, PRIVATE_KEY }).privateKey).toBe(PKCS8);
});

test("reads a private key from a file", () => {
  const PRIVATE_KEY_PATH = join(folder, "key.pem");
  writeFileSync(PRIVATE_KEY_PATH, PEM);
  expect(readSettings({ ...CREDENTIALS, PRIVATE_KEY: undefined, PRIVATE_KEY_PATH }).privateKey).toBe(PKCS8);
});

test.each([
  [{}, "https://api.github.com"],
  [{ GHE_HOST: "github.example.com" }, "https://github.example.com/api/v3"],
  [{ GHE_HOST: "127.0.0.1:8080", GHE_PROTOCOL: "http" }, "http://127.0.0.1:8080/api/v3"],
])("finds GitHub's API from %j", (variables, api) => {
  expect(readSettings({ ...CREDENTIALS, ...variables }).github.api).toBe(api);
});

test.each([
  [{ GITHUB_API_URL: "https://api.acme.ghe.com/" }, "https://api.acme.ghe.com", "https://acme.ghe.com"],
  [{ GITHUB_API_URL: "https://api.example.com/api/v3" }, "https://api.example.com/api/v3", "https://api.example.com"],
  [
    { GITHUB_API_URL: "https://api.github.com", GHE_HOST: "a.example" },
    "https://a.example/api/v3",
    "https://a.example",
  ],
])("finds GitHub's API and site from %j", (variables, api, web) => {
  expect(readSettings({ ...CREDENTIALS, ...variables }).github).toEqual({ api, web });
});

test("the environment wins over .env, unless it is empty", () => {
  writeFileSync(join(folder, ".env"), `APP_ID=1\nPORT=1\nPRIVATE_KEY="${PEM}"\n`);
  vi.stubEnv("APP_ID", "2").stubEnv("PORT", "").stubEnv("PRIVATE_KEY", undefined);
  expect(loadEnvironment(join(folder, ".env"))).toMatchObject({ APP_ID: "2", PORT: "1", PRIVATE_KEY: PEM });
  vi.unstubAllEnvs();
});

test.each([
  ["1", 15_000],
  ["16", 16_000],
])("a resync every %s s leaves a failing job time for its attempts", (seconds, ms) => {
  expect(readSettings({ ...CREDENTIALS, CTRLVET_RESYNC_SECONDS: seconds }).resyncIntervalMs).toBe(ms);
});
