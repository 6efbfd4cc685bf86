import type { Pull } from "../../github/index.js";
import { isBlockingLabel, isOnBlockingLabel, type Action } from "../writes/action.js";
import { syncLabels, type ManagedLabel } from "../writes/labels.js";
import type { Decision } from "./decision/index.js";

const GREEN = "1a7f37";
const RED = "cf222e";
const YELLOW = "d4a72c";
const BLUE = "b6e3ff";

/** @param refused Those that GitHub won't let the App set. */
export function planApprovalLabels(pull: Pull, decision: Decision, refused: readonly string[]): Action[] {
  // A merger that reads labels must never see `approved` and `lgtm` without the hold that goes with them.
  const lacksBlockingLabel = refused.some(isBlockingLabel);
  const labels = labelsOf(decision).map((label) =>
    label.name === "lgtm" && lacksBlockingLabel ? { ...label, isWanted: false } : label,
  );
  const order = (action: Action) => (isOnBlockingLabel(action) === (action.type === "addLabel") ? 0 : 1);
  return syncLabels(pull, labels, refused).sort((a, b) => order(a) - order(b));
}

/** Prow's names. */
function labelsOf({ isApproved, lgtmBy, heldBy, isWip, testing, releaseNote }: Decision): ManagedLabel[] {
  const labels = [
    label("approved", GREEN, "Approvers from the OWNERS files have approved every changed file", isApproved),
    label("lgtm", GREEN, "A collaborator has given /lgtm for the present commit", lgtmBy.length > 0),
    label("do-not-merge/hold", RED, "Held until someone says /hold cancel", heldBy.length > 0),
    label("do-not-merge/work-in-progress", RED, "A draft, or its title starts with WIP", isWip),
    label(
      "needs-ok-to-test",
      YELLOW,
      "Its tests wait for a collaborator's /ok-to-test",
      testing === "needs-ok-to-test",
    ),
    label("ok-to-test", GREEN, "A collaborator has said that it is safe to test", testing === "ok-to-test"),
  ];
  if (!releaseNote) return labels;
  return [
    ...labels,
    label(
      "do-not-merge/release-note-label-needed",
      RED,
      "Needs a release-note block, or /release-note-none",
      releaseNote === "missing",
    ),
    label("release-note", BLUE, "Has a release note", releaseNote === "given"),
    label(
      "release-note-action-required",
      YELLOW,
      "Its release note asks users to act",
      releaseNote === "action-required",
    ),
    label("release-note-none", BLUE, "Needs no release note", releaseNote === "none"),
  ];
}

function label(name: string, color: string, description: string, isWanted: boolean): ManagedLabel {
  return { name, color, description, isWanted };
}
