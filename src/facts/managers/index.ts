import { perScan, type FrontEnd, type Program, type WebhookRoute } from "../../model/index.js";
import { usesControllerRuntime } from "../controllers/index.js";

export const findPrograms = perScan(async (scan): Promise<Program[]> => {
  if (!usesControllerRuntime(scan)) return [];
  const { describePrograms } = await import("./describe.js");
  return describePrograms(scan);
});

export const findWebhookRoutes: FrontEnd<WebhookRoute> = async (scan) => {
  if (!usesControllerRuntime(scan)) return [];
  const { surveyWebhooks } = await import("./webhooks.js");
  return surveyWebhooks(scan).routes();
};
