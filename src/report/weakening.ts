import { count, type Lapsed, type Report } from "../model/index.js";
import { countSubjects } from "./tally.js";

/** How a change weakens its own or later checks. Each phrase completes the sentence "This change …". */
export function describeWeakening({ waived, rejectedWaivers, loosened, lapsed }: Report): string[] {
  const waivers = [...waived, ...rejectedWaivers].filter(({ added }) => added).length;
  const unknown = lapsed.filter(({ state }) => state === "unknown");
  const exempt = lapsed.filter(({ state }) => state === "exempt");
  return [
    ...(waivers > 0 ? [`adds ${count(waivers, "waiver")}`] : []),
    ...(loosened.length > 0 ? ["loosens the config"] : []),
    ...(unknown.length > 0 ? [`makes ${countSubjects(unknown)} unknown`] : []),
    ...(exempt.length > 0 ? [`makes ${countSubjects(exempt)} exempt`] : []),
  ];
}

/** The subject, why it is out of sight, and what was reported on it before. */
export function explainLapse({ subject, why, hides }: Lapsed): string {
  const hidden = hides.length > 0 ? `. That hides ${hides.join(", ")}` : "";
  return `${subject}: ${hidden ? why.replace(/\.$/, "") : why}${hidden}`;
}
