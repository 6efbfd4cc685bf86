import { createBot } from "../bot/index.js";
import { loadEnvironment, readSettings, startApp } from "../bot/server/index.js";
import { useProxy } from "../github/proxy.js";

/** Runs the App until SIGTERM or SIGINT, and then drains it. */
export async function serve(): Promise<never> {
  // Listening from the start keeps an early signal from killing the server. npm and a terminal both send
  // one for a single Ctrl-C, so a second signal doesn't cut the drain short.
  const signalled = new Promise((resolve) => process.on("SIGTERM", resolve).on("SIGINT", resolve));
  const environment = loadEnvironment();
  useProxy(environment);
  const app = await startApp(readSettings(environment), createBot);
  await signalled;
  await app.stop();
  // A job that outlasted the drain may still hold a connection open.
  process.exit(0);
}
