// `npm run demo`: the real App reviews a pull request on a fake GitHub. Nothing leaves the loopback interface.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { styleText } from "node:util";
import { packageFile } from "../../src/model/index.js";
import { standing } from "../bot/fixtures.js";
import { deliverWebhooks, serveOnLoopback } from "../fake-github/loopback.js";
import { sequel, story } from "./story.js";

const PATIENCE_MS = 60_000;
const WIDTH = Math.min(process.stdout.columns || 100, 100);

const { github, close } = await serveOnLoopback();
const repo = github.createRepo(story.main, "example/widgets");
// Started in the examples' folder, so that it doesn't read a real App's .env.
const app = spawn(process.execPath, [packageFile("dist/ctrlvet.js"), "serve"], {
  cwd: packageFile("examples"),
  env: github.environment,
  stdio: ["ignore", "pipe", "inherit"],
});
const exited = once(app, "exit");
const log: string[] = [];
createInterface(app.stdout).on("line", (line) => log.push(line));

try {
  await play();
} catch (error) {
  console.error(`The demo failed: ${error.message}\nThe App's log:\n${log.join("\n")}`);
  process.exitCode = 1;
} finally {
  app.kill();
  await exited;
  close();
}

async function play() {
  const { port } = JSON.parse(await until("the App to start", () => log.find((line) => line.includes('"Listening"'))));
  const untilDone = (what: string, isDone: () => unknown) =>
    until(what, async () => {
      await deliverWebhooks(github, port);
      return isDone();
    });
  console.log(`ctrlvet is serving on port ${port}, for a fake GitHub at ${github.url}.`);

  heading("1. A contributor opens a pull request");
  for (const path of Object.keys(story.pullRequest)) console.log(`   adds ${path}`);
  const pull = repo.open(story.pullRequest, { title: "Add the widget controllers and their webhook" });
  await untilDone("a review", () => pull.reviews.length > 0);
  showGate(pull);
  showComments(pull, (body) => body);
  assert.deepEqual([pull.check().conclusion, standing(pull).length], ["failure", 5]);

  heading("2. The contributor pushes a fix");
  pull.push(story.fix);
  await untilDone("the comments to be edited", () => standing(pull).length === 0);
  showGate(pull);
  showComments(pull, (body) => body.split("\n\n")[0]);
  assert.deepEqual([pull.check().conclusion, pull.labels], ["success", ["conventions/approved"]]);

  heading("3. The contributor comments /check");
  const command = pull.comment(pull.author, "/check");
  await untilDone("a reaction", () => command.reactors.length > 0);
  console.log(
    `\n   ${command.reactors[0]} reacts with a thumbs-up, and completes run ${repo.runsOn(pull.head).length} on this commit.`,
  );
  showGate(pull);
  show(pull.check().output.summary);

  heading("4. A maintainer adds a house rule, and another pull request breaks it");
  repo.push(sequel.houseRule);
  for (const [path, text] of Object.entries(sequel.houseRule)) show(`${path}\n\`\`\`yaml\n${text}\`\`\``);
  const second = repo.open(sequel.pullRequest, { title: "Expose the metrics" });
  await untilDone("a second review", () => second.reviews.length > 0);
  showGate(second);
  showComments(second, (body) => body);
  assert.equal(second.check().conclusion, "failure");
  assert.match(second.reviewComments[0].body, /house\/no-node-ports/);

  console.log("\nTo check a repository of your own: node dist/ctrlvet.js check PATH");
}

async function until<T>(what: string, look: () => T | Promise<T>): Promise<T> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline && app.exitCode === null; await sleep(25)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`gave up waiting for ${what}.`);
}

function heading(text: string) {
  console.log(`\n${paint("bold", text)}`);
}

function showGate(pull) {
  const { name, conclusion, output } = pull.check();
  console.log(
    `\n   Check  ${name}: ${paint(conclusion === "success" ? "green" : "red", conclusion)} (${output.title})`,
  );
  console.log(`   Label  ${pull.labels.join(", ")}`);
}

function showComments(pull, part: (body: string) => string) {
  for (const { path, start_line, original_line, body } of pull.reviewComments) {
    console.log(`\n   Comment on ${paint("cyan", `${path}:${start_line ? `${start_line}-` : ""}${original_line}`)}`);
    show(part(body));
  }
}

/** Prints Markdown as it was posted, less what a browser would hide: markers, tags, link targets and escapes. */
function show(markdown: string) {
  const lines = markdown
    .replace(/<!--.*?-->|<\/?details>|<\/?summary>/g, "")
    .replace(/\[(`.*?`)\]\(\S+?\)/g, "$1")
    .replace(/\n{3,}/g, "\n\n")
    .trim()
    .split("\n");
  let isCode = false;
  for (const line of lines) {
    if (line.startsWith("```")) isCode = !isCode;
    for (const row of isCode ? [line] : wrap(line.replace(/\\(\W|_)/g, "$1"))) console.log(`   │ ${row}`.trimEnd());
  }
}

function wrap(line: string): string[] {
  return line.match(new RegExp(`\\S(.{0,${WIDTH - 7}}(?= |$)|\\S*)`, "g")) ?? [""];
}

function paint(style: Parameters<typeof styleText>[0], text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}
