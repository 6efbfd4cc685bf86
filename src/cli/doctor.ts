import { diagnose } from "../bot/doctor/index.js";
import { loadEnvironment } from "../bot/server/settings.js";
import { useProxy } from "../github/proxy.js";
import { printable, withoutWorkflowCommands } from "../report/printable.js";
import { count } from "../model/index.js";
import { print } from "./output.js";

const STATUS_WIDTH = 9;

/** Checks the deployment that `serve` would run here. Resolves to the exit status. */
export async function doctor(): Promise<number> {
  const environment = loadEnvironment();
  useProxy(environment);
  const diagnoses = await diagnose(environment);

  const lines = diagnoses.flatMap((diagnosis) => [
    diagnosis.status.padEnd(STATUS_WIDTH) + diagnosis.text,
    ...("cure" in diagnosis ? [" ".repeat(STATUS_WIDTH) + diagnosis.cure] : []),
  ]);
  const total = (status: string) => diagnoses.filter((diagnosis) => diagnosis.status === status).length;
  const tally = `${count(total("problem"), "problem")}, ${count(total("warning"), "warning")}.`;
  await print(withoutWorkflowCommands(`${lines.map(printable).join("\n")}\n\n${tally}\n`));
  return total("problem") > 0 ? 1 : 0;
}
