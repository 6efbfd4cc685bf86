import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { FAILED, FAULTY, gate } from "../bot/fixtures.js";
import { deliverWebhooks } from "../fake-github/loopback.js";
import { eventually } from "../support/eventually.js";
import { folderWith } from "../support/folders.js";
import { launch, openGitHub, startServe } from "../support/serve.js";

/** A proxy that tunnels to loopback only, and notes where it was asked to go. */
async function startProxy() {
  const tunnels = [];
  const server = createServer().on("connect", ({ url }, client) => {
    tunnels.push(url);
    const target = connect(Number(url.split(":")[1]), "127.0.0.1", () => {
      client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
      client.pipe(target).pipe(client);
    });
    for (const socket of [client, target]) socket.on("error", () => socket.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, tunnels };
}

test.each([
  ["through the proxy", "", true],
  ["directly if NO_PROXY names it", "example.com,127.0.0.1", false],
])("the App reaches the API of GITHUB_API_URL %s", async (_, NO_PROXY, isProxied) => {
  const github = await openGitHub();
  const proxy = await startProxy();
  const env = { GHE_HOST: "", GITHUB_API_URL: `${github.url}/api/v3`, HTTP_PROXY: proxy.url, NO_PROXY };
  const { port } = await startServe(github, env);
  const pull = github.createRepo().open(FAULTY);
  await deliverWebhooks(github, port);
  await eventually(() => expect(gate(pull)).toEqual(FAILED));
  expect(proxy.tunnels.includes(new URL(github.url).host)).toBe(isProxied);
});

test("--pr asks HTTPS_PROXY for a tunnel to an HTTPS API", async () => {
  const { host } = new URL((await openGitHub()).url);
  const proxy = await startProxy();
  launch(["check", "--pr", "a/b#1"], folderWith(), { GITHUB_API_URL: `https://${host}`, HTTPS_PROXY: proxy.url });
  await eventually(() => expect(proxy.tunnels).toContain(host));
});

test("a proxy that is no URL is named, without its password", async () => {
  const github = await openGitHub();
  const serve = launch(["serve"], folderWith(), { ...github.environment, HTTPS_PROXY: "me:hunter2@127.0.0.1:9" });
  expect(await once(serve.process, "close")).toEqual([2, null]);
  expect(serve.output()).toBe("ctrlvet: HTTPS_PROXY must be a URL, such as http://proxy.example.com:3128.\n");
});
