import type { Report } from "../model/index.js";

/**
 * Names the config and the policy that a report used.
 * @param quote Makes a file's name safe for the format at hand.
 */
export function describeSources(
  { config, policy }: Pick<Report, "config" | "policy">,
  quote: (name: string) => string,
) {
  const show = (name: string | null) => (name === null ? "none" : quote(name));
  return `Config: ${show(config)}. Policy: ${show(policy)}.`;
}
