#!/usr/bin/env node
import { Command, CommanderError, Option } from "commander";
import { printable, withoutWorkflowCommands } from "../report/printable.js";
import type { CheckOptions } from "./check.js";
import type { SetupOptions } from "./setup.js";
import { tuneForShortRun } from "./v8-flags.js";
import { version } from "./version.js";

const COULD_NOT_RUN = 2;

// Each command is loaded when it is run, so that `check` never pays for loading the App.
const program = new Command("ctrlvet")
  .description("Reviews Kubernetes controllers for ignored pause, mixed certificate issuers and unbounded pruning.")
  .version(version())
  .exitOverride();

program
  .command("check")
  .description("check a folder, or only what a change introduces")
  .argument("[dir]", "the folder to check (default: the current one)")
  .option("--base <ref>", "report only what is new since the merge-base with this git ref")
  .addOption(
    new Option("--pr <owner/repo#n>", "check a pull request through GitHub's API; posts nothing").conflicts([
      "base",
      "fix",
    ]),
  )
  .option("--config <file>", "use this config instead of .github/ctrlvet.yml")
  .addOption(
    new Option("--format <format>", "the report's format").choices(["text", "json", "sarif", "github"]).default("text"),
  )
  .option("--fix", "apply the fixes that are proven to work, and report what is left")
  .option("-v, --verbose", "also list all that was checked, waived or already in the base")
  .addHelpText("after", "\nExit status: 0 for no error, 1 for at least one, 2 if ctrlvet could not run.")
  .action(async (dir: string | undefined, options: CheckOptions) => {
    tuneForShortRun();
    const { check } = await import("./check.js");
    process.exitCode = await check(dir, options);
  });

program
  .command("explain")
  .description("print a rule's page, or list the rules")
  .argument("[rule]", "a rule id such as pause/missing, or a family")
  .action(async (rule?: string) => (await import("./explain.js")).explain(rule));

program
  .command("serve")
  .description("run the GitHub App")
  .action(async () => (await import("./serve.js")).serve());

program
  .command("setup")
  .description("register the GitHub App from app.yml, and write its credentials to .env")
  .option("--url <url>", "the public address at which GitHub will reach `ctrlvet serve`")
  .addOption(new Option("--org <name>", "the organisation that owns the App (default: your account)").env("GH_ORG"))
  .option("--name <name>", "the App's name, which must be unique on GitHub")
  .option("--actions", "also ask for `actions: write`, for /ok-to-test, /retest and /test")
  .addOption(new Option("--port <port>", "the local port of the page that starts the flow").env("PORT").default("3000"))
  .action(async (options: SetupOptions) => (await import("./setup.js")).setup(options));

// A reader that has had enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) process.stderr.write(describe(error));
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : COULD_NOT_RUN;
}

function describe(error: unknown): string {
  // These come from a fault in ctrlvet itself, where whoever reports it needs the stack.
  const isBug = error instanceof TypeError || error instanceof RangeError || error instanceof ReferenceError;
  const text = isBug ? `internal error: ${error.stack}` : error instanceof Error ? error.message : String(error);
  return withoutWorkflowCommands(`ctrlvet: ${text.split("\n").map(printable).join("\n")}\n`);
}
