import { context } from "@actions/github";

/** The parts of GitHub's event payloads that are read here. */
interface Payload {
  repository?: { default_branch?: string };
  pull_request?: PullRequest;
  merge_group?: { base_sha: string };
  before?: string;
  ref?: string;
  workflow_run?: WorkflowRun;
}

export interface PullRequest {
  number: number;
  head: { sha: string; ref: string; repo?: { id: number; html_url?: string } | null };
  base: { sha: string; ref: string; repo?: { id: number } };
  /** For a layer of a stack: the branch that the whole stack is to be merged into. */
  stack?: { base: { ref: string } } | null;
}

export interface WorkflowRun {
  id: number;
  event: string;
  conclusion: string | null;
  head_sha: string;
  head_branch: string;
  head_repository: { id: number; html_url?: string; owner: { login: string } } | null;
}

export function readEvent(): Payload & { name: string } {
  return { ...(context.payload as Payload), name: context.eventName };
}

/** Other events, such as `workflow_run`, name the default branch but may have checked out a pull request. */
export function isOnDefaultBranch(): boolean {
  const { name, repository, ref } = readEvent();
  if (name === "schedule") return true;
  const isOfBranch = ["push", "workflow_dispatch", "repository_dispatch"].includes(name);
  return isOfBranch && (ref ?? context.ref) === `refs/heads/${repository?.default_branch}`;
}
