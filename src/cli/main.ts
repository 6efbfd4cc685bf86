#!/usr/bin/env node
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { tuneForAnalysis } from "../engine/v8-flags.js";
import { SEVERITIES } from "../model/finding.js";
import type { AuditOptions } from "./audit/index.js";
import type { CheckOptions } from "./check.js";
import type { ConfigOptions } from "./config.js";
import { print, tell } from "./output.js";
import type { SetupOptions } from "./setup.js";
import { version } from "./version.js";

const COULD_NOT_RUN = 2;

/** Help and the version, which commander writes without waiting. */
const pendingOutput: string[] = [];

// Each command is loaded when it is run, so that `check` never pays for loading the App.
const program = new Command("ctrlvet")
  .description("Reviews Kubernetes controllers for ignored pause, mixed certificate issuers and unbounded pruning.")
  .version(version())
  .configureOutput({ writeOut: (text) => pendingOutput.push(text) })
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
  .option("--head <sha>", "with --pr, check this commit of it and not its newest")
  .option("--no-untracked", "leave out files that git does not track")
  .option("--config <file>", "use this config instead of .github/ctrlvet.yml")
  .option("--policy <file>", "lay the config over this policy; with --pr, in place of the owner's")
  .addOption(
    new Option("--format <format>", "the report's format").choices(["text", "json", "sarif", "github"]).default("text"),
  )
  .option("--sarif-file <file>", "also write the report to this file, as SARIF")
  .addOption(ruleOption())
  .addOption(failOnOption())
  .option("--fix", "apply the fixes that are on offer, and report what is left")
  .addOption(new Option("--diff", "with --fix, print a patch and change nothing").conflicts(["format", "sarifFile"]))
  .option("-v, --verbose", "also show notes, and all that was checked, skipped, waived or already in the base")
  .addHelpText(
    "after",
    "\nExit status: 0 for no finding at the --fail-on level, 1 for one or more, 2 if it could not run.",
  )
  .action(async (dir: string | undefined, options: CheckOptions) => {
    tuneForAnalysis();
    exitOnCrash();
    const { check } = await import("./check.js");
    process.exitCode = await check(dir, options);
  });

program
  .command("audit")
  .description("check many repositories, and report on them together")
  .argument("[dirs...]", "the folders to check")
  .option("--org <owner>", "check the default branches of this organisation or user, through GitHub's API")
  .option("--policy <file>", "lay each config over this policy; with --org, in place of the owner's")
  .option("--since <file>", "also report what is new and what was fixed since this audit's JSON")
  .addOption(
    new Option("--format <format>", "the report's format")
      .choices(["text", "json", "markdown", "html"])
      .default("text"),
  )
  .addOption(
    new Option("--from <file>", "check nothing, and print this audit's JSON in another format").conflicts([
      "policy",
      "since",
      "rule",
    ]),
  )
  .addOption(ruleOption())
  .addOption(failOnOption())
  .option("--jobs <number>", "how many repositories to check at once (default: one for each core)", wholeNumber)
  .option("--timeout <seconds>", "how long one repository may take", wholeNumber, 600)
  .option("--max-memory <megabytes>", "how much memory one repository may take", wholeNumber, 4096)
  .addHelpText(
    "after",
    "\nExit status: 0 for no finding at the --fail-on level, 1 for one or more, 2 if a repository could not be read.",
  )
  .action(async (dirs: string[], options: AuditOptions) => {
    exitOnCrash();
    process.exitCode = await (await import("./audit/index.js")).audit(dirs, options);
  });

program
  .command("config")
  .description("print the merged config, with the source of each value")
  .argument("[dir]", "the folder whose config to print (default: the current one)")
  .option("--config <file>", "use this config instead of .github/ctrlvet.yml")
  .option("--policy <file>", "lay the config over this policy")
  .addOption(new Option("--format <format>", "the output's format").choices(["text", "json"]).default("text"))
  .action(async (dir: string | undefined, options: ConfigOptions) =>
    (await import("./config.js")).printConfig(dir, options),
  );

program
  .command("facts")
  .description("print what house rules see, as JSON")
  .argument("[dir]", "the folder to describe (default: the current one)")
  .option("--config <file>", "use this config instead of .github/ctrlvet.yml")
  .option("--policy <file>", "lay the config over this policy")
  .action(async (dir: string | undefined, files: { config?: string; policy?: string }) => {
    tuneForAnalysis();
    await (await import("./facts.js")).printFacts(dir, files);
  });

program
  .command("init")
  .description("write a .github/ctrlvet.yml that suits the repository; never overwrites one")
  .argument("[dir]", "the folder to write it in (default: the top of the current repository)")
  .action(async (dir?: string) => (await import("./init.js")).init(dir));

program
  .command("explain")
  .description("print a rule's page, or list the rules")
  .argument("[rule]", "a rule id such as pause/missing, or a family")
  .option("--config <file>", "take house rules from this config instead of .github/ctrlvet.yml")
  .option("--policy <file>", "take house rules from this policy too")
  .action(async (rule: string | undefined, files: { config?: string; policy?: string }) =>
    (await import("./explain.js")).explain(rule, files),
  );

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

program
  .command("doctor")
  .description("check the App's key, permissions, webhook and Redis; writes nothing")
  .addHelpText("after", "\nExit status: 0 for no problem, 1 for at least one, 2 if ctrlvet could not run.")
  .action(async () => {
    process.exitCode = await (await import("./doctor.js")).doctor();
  });

// `print` reports a failed write. A stream without a listener would also end the process, with status 1.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

try {
  await run();
} catch (error) {
  tell(describe(error));
  process.exitCode = COULD_NOT_RUN;
}

async function run(): Promise<void> {
  try {
    await program.parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : COULD_NOT_RUN;
    await print(pendingOutput.join(""));
  }
}

function ruleOption(): Option {
  const append = (name: string, names: string[] = []) => [...names, name];
  return new Option("--rule <rule>", "run only this rule or FAMILY/*; can be repeated").argParser(append);
}

function failOnOption(): Option {
  return new Option("--fail-on <level>", "the least severity that exits with 1")
    .choices([...SEVERITIES].reverse())
    .default("error");
}

/** Six digits of seconds are within what a timer can wait. */
function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new InvalidArgumentError("It must be a whole number from 1 to 999999.");
  return Number(text);
}

/** Node's own status for a crash is 1, which here would mean a finding. */
function exitOnCrash(): void {
  process.on("uncaughtException", (error) => {
    tell(describe(error));
    process.exit(COULD_NOT_RUN);
  });
}

function describe(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // These come from a fault in ctrlvet itself, where whoever reports it needs the stack.
  const isBug = error instanceof TypeError || error instanceof RangeError || error instanceof ReferenceError;
  return isBug ? `internal error: ${error.stack}` : error.message;
}
