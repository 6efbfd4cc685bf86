import { APP } from "./app.js";
import { pullOf } from "./review-routes.js";
import { found, need, page, Reply, type Request, type Routes } from "./wire.js";

function labelOf({ repo }: Request, name: string) {
  return repo.labels.find((label) => label.name.toLowerCase() === name.toLowerCase());
}

function createLabel(request: Request, label: { name: string; color: string; description?: string }) {
  if (request.repo.permissions.issues !== "write")
    throw new Reply(403, "You do not have permission to create labels on this repository.");
  if (labelOf(request, label.name))
    throw new Reply(422, { message: "Validation Failed", errors: [{ resource: "Label", code: "already_exists" }] });
  need(/^[0-9a-f]{6}$/.test(label.color) && (label.description ?? "").length <= 100, "bad color or description");
  request.repo.labels.push(label);
  return label;
}

/** Adding a label that the repository lacks creates it, in grey, and needs the same permission. */
export const labelRoutes: Routes = {
  "GET ~/labels": (request) => page(request, request.repo.labels),
  "GET ~/labels/*": labelOf,
  "POST ~/labels": (request) => createLabel(request, request.body),

  "POST ~/issues/#/labels": (request, number) => {
    const pull = pullOf(request, number);
    for (const name of request.body.labels) {
      const label = labelOf(request, name) ?? createLabel(request, { name, color: "ededed" });
      pull.setLabel(APP.login, label.name);
    }
    return new Reply(200, pull.json().labels);
  },
  "DELETE ~/issues/#/labels/*": (request, number, name) => {
    const pull = pullOf(request, number);
    pull.setLabel(APP.login, found(pull.labels.find((label) => label === name)), false);
    return pull.json().labels;
  },
};
