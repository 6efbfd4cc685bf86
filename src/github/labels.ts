import { list, statusOf, type Repository } from "./api.js";

export interface Label {
  readonly name: string;
  /** Six hexadecimal digits. */
  readonly color: string;
  readonly description: string;
}

export async function listLabelNames({ api, name }: Repository): Promise<string[]> {
  return (await list((page) => api.rest.issues.listLabelsForRepo({ ...name, ...page }))).map((label) => label.name);
}

export async function hasLabel({ api, name }: Repository, label: string): Promise<boolean> {
  try {
    await api.rest.issues.getLabel({ ...name, name: label });
    return true;
  } catch (error) {
    if (statusOf(error) === 404) return false;
    throw error;
  }
}

/** Needs `issues: write`. A label that another job has just created is as good. */
export async function createLabel(repository: Repository, { name, color, description }: Label): Promise<void> {
  try {
    await repository.api.rest.issues.createLabel({ ...repository.name, name, color, description });
  } catch (error) {
    if (!(error instanceof Error && error.message.includes("already_exists"))) throw error;
  }
}
