import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { createServer, get } from "node:http";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { readSettings } from "../../src/bot/server/index.js";
import { FAILED, FAULTY, gate } from "../bot/fixtures.js";
import { deliverWebhooks } from "../fake-github/loopback.js";
import { ctrlvet, folderWith } from "../support/folders.js";
import { eventually } from "../support/eventually.js";
import { launch, openGitHub, startServe } from "../support/serve.js";
import { PEM, PKCS8 } from "./credentials.js";

/** Nothing listens there, so a command that should have refused to start still reaches no one. */
const NOWHERE = { GHE_HOST: "127.0.0.1:9", GHE_PROTOCOL: "http" };

describe("ctrlvet serve", () => {
  test("refuses to start without its settings, and names them", () => {
    const { status, stdout, stderr } = ctrlvet(["serve"], { cwd: folderWith(), env: { ...NOWHERE, APP_ID: "1" } });
    expect([status, stdout]).toEqual([2, ""]);
    expect(stderr).toMatch(/WEBHOOK_SECRET is not set\n.*PRIVATE_KEY is not set.*\n.*ctrlvet setup/);
    expect(stderr).not.toContain("APP_ID");
  });

  test("finishes the review in hand when its whole group gets SIGTERM, and exits 0", async () => {
    const github = await openGitHub();
    const { port, process: server, output } = await startServe(github);
    github.sabotage(/git\/blobs/, async (serve) => {
      process.kill(-server.pid, "SIGTERM");
      await eventually(() => expect(output()).toContain("Draining"));
      return serve();
    });
    const pull = github.createRepo().open(FAULTY);
    await deliverWebhooks(github, port);
    expect(await once(server, "close")).toEqual([0, null]);
    expect(gate(pull)).toEqual(FAILED);
    for (const line of output().trim().split("\n")) expect(JSON.parse(line)).toHaveProperty("level", "info");
  });
});

describe("ctrlvet setup", () => {
  /** Runs it against a GitHub that knows one code, and opens its page. */
  async function startSetup(args: string[], files = {}) {
    const github = createServer(({ url }, response) => {
      const isKnown = url === "/api/v3/app-manifests/good/conversions";
      const app = { id: 7, pem: PEM, webhook_secret: "hush", client_secret: "unneeded", html_url: "http://ghe/apps/x" };
      response.writeHead(isKnown ? 201 : 404, { "content-type": "application/json" });
      response.end(JSON.stringify(isKnown ? app : { message: "Not Found" }));
    });
    await once(github.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void github.close());

    const cwd = folderWith(files);
    const GHE_HOST = `127.0.0.1:${github.address().port}`;
    const setup = launch(["setup", "--port", "0", ...args], cwd, { GHE_HOST, GHE_PROTOCOL: "http" });
    const url = await eventually(() => /Open (\S+)/.exec(setup.output())[1]);
    const html = await (await fetch(url)).text();
    const attribute = (name: string) =>
      new RegExp(`${name}="(.*?)"`).exec(html)[1].replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
    const action = new URL(attribute("action"));
    const manifest = JSON.parse(attribute("value"));
    const comeBack = async (code: string, state = action.searchParams.get("state")) =>
      (await fetch(`${manifest.redirect_url}?code=${code}&state=${state}`)).status;
    return { ...setup, url, envFile: join(cwd, ".env"), GHE_HOST, action, manifest, comeBack };
  }

  test("registers app.yml, and writes a private .env that serve can start from", async () => {
    const args = ["--url", "https://bot.example.com/", "--org", "acme", "--name", 'our "bot"'];
    const setup = await startSetup(args, { ".env": "# ours\nLOG_LEVEL=debug\nAPP_ID=" });
    expect(setup.action.href).toContain(`http://${setup.GHE_HOST}/organizations/acme/settings/apps/new?state=`);
    expect(setup.manifest).toMatchObject({
      name: 'our "bot"',
      public: false,
      hook_attributes: { url: "https://bot.example.com/api/github/webhooks", active: true },
      default_permissions: { checks: "write", contents: "read" },
      default_events: expect.arrayContaining(["pull_request", "merge_group"]),
    });
    expect(setup.manifest.default_permissions).not.toHaveProperty("actions");

    const closed = once(setup.process, "close");
    expect(await setup.comeBack("good")).toBe(200);
    expect(await closed).toEqual([0, null]);
    const text = readFileSync(setup.envFile, "utf8");
    expect(text).toMatch(/^# ours\nLOG_LEVEL=debug\nAPP_ID=7\n/);
    expect(text).not.toContain("unneeded");
    expect(statSync(setup.envFile).mode & 0o777).toBe(0o600);
    const github = { api: `http://${setup.GHE_HOST}/api/v3` };
    expect(readSettings(parseEnv(text))).toMatchObject({ appId: 7, privateKey: PKCS8, webhookSecret: "hush", github });
    expect(setup.output()).toContain("http://ghe/apps/x/installations/new");
    expect(setup.output()).not.toContain("hush");
  });

  test("asks for actions only when told to, and without an address leaves the webhook off", async () => {
    const { manifest, comeBack, output } = await startSetup(["--actions"]);
    expect(manifest).toMatchObject({ default_permissions: { actions: "write" }, hook_attributes: { active: false } });
    await comeBack("good");
    await eventually(() => expect(output()).toContain("set the webhook to https://YOUR-HOST/api/github/webhooks"));
  });

  test("takes no code from another flow or host name, and stays open after a bad one", async () => {
    const { url, comeBack, envFile } = await startSetup([]);
    const [rebound] = await once(get(url, { headers: { host: "elsewhere.example" } }), "response");
    expect([rebound.statusCode, await comeBack("good", "other"), await comeBack("stale")]).toEqual([403, 400, 502]);
    expect(() => statSync(envFile)).toThrow("ENOENT");
    expect(await comeBack("good")).toBe(200);
  });

  test.each([
    [[], { ".env": "APP_ID=1\n" }, ".env already sets APP_ID"],
    [["--url", "bot.example.com"], {}, "--url must be an address"],
    [["--port", "http"], {}, "--port must be a number"],
  ])("refuses %j with %j", (args, files, message) => {
    const { status, stderr } = ctrlvet(["setup", ...args], { cwd: folderWith(files), env: NOWHERE });
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});
