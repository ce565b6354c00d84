import { context } from "@actions/github";
import { type Finding, InputError, quote } from "@predgate/core";
import { type GitAccess, mergeBase, parentsOf, type Repository, resolveCommit } from "@predgate/runner";
import { type PullRequest, readEvent } from "./event.js";
import { runnerFolders } from "./folders.js";

/** Whether the event is about a fork's code. A checkout of that code can make the fork `origin`. */
function concernsFork(): boolean {
  const event = readEvent();
  const headRepository = event.pull_request?.head.repo ?? event.workflow_run?.head_repository;
  const baseRepository = event.pull_request?.base.repo ?? context.payload.repository;
  return Boolean(headRepository) && headRepository?.id !== baseRepository?.id;
}

/** How git reaches the base: always afresh, and in the repository that runs the workflow. */
export function gitAccess(token: string): GitAccess {
  const { serverUrl } = context;
  const remote = concernsFork() ? `${serverUrl}/${context.repo.owner}/${context.repo.repo}` : "origin";
  return { token, serverUrl, safeDirectory: runnerFolders().workspace, remote, refresh: true };
}

/** The commit that this event's workspace is compared with. `null` when there is none. */
export async function baseOfEvent(repo: Repository): Promise<string | null> {
  const event = readEvent();
  if (event.pull_request) return baseOfPullRequest(repo, event.pull_request);
  if (event.merge_group) return resolveCommit(repo, event.merge_group.base_sha);
  const branch = event.repository?.default_branch;
  if (event.name !== "push") return mergeBase(repo, branch && `refs/heads/${branch}`);
  if (event.before && !/^0+$/.test(event.before)) return resolveCommit(repo, event.before);

  // A new ref has no earlier commit, but one that left the default branch has a point at which it did.
  const base = branch ? await mergeBase(repo, `refs/heads/${branch}`) : null;
  return base === (await resolveCommit(repo, "HEAD")) ? null : base;
}

// The event's `base.sha` can be hours older than the merge commit, which would blame the PR for other people's changes.
async function baseOfPullRequest(repo: Repository, { base, head }: PullRequest): Promise<string> {
  const workspace = await resolveCommit(repo, "HEAD");
  const [first, second] = await parentsOf(repo, workspace);
  if (first && second === head.sha) return resolveCommit(repo, first);

  const forkPoint = await mergeBase(repo, `refs/heads/${base.ref}`);
  if (forkPoint !== workspace) return forkPoint;
  // The PR was merged before this run.
  if (workspace === head.sha) return mergeBase(repo, base.sha);
  throw new InputError(
    `The workspace holds a commit of ${quote(base.ref)}, not the pull request, so there is nothing to compare. ` +
      "Remove `ref` from the `actions/checkout` step.",
  );
}

/** For an event that names no stack: whether the base is a merge of the base branch, and not that branch's own commit. */
async function standsOnTestMerge(repo: Repository, pull: PullRequest): Promise<boolean> {
  const [, merged] = await parentsOf(repo, await baseOfPullRequest(repo, pull));
  return merged === pull.base.sha;
}

/**
 * A layer of a stack is merged onto the test merge of the layer below, on which no workflow runs. So an artifact can
 * come only from the commit that the whole stack stands on. `null` for any other pull request, and for the lowest layer.
 */
export async function baseOfStack(repo: Repository): Promise<{ commit: string; finding: Finding } | null> {
  const { pull_request: pull, repository } = readEvent();
  const trunk = pull?.stack?.base.ref ?? repository?.default_branch;
  if (!pull || !trunk || trunk === pull.base.ref) return null;
  if (!pull.stack && !(await standsOnTestMerge(repo, pull))) return null;
  const commit = await mergeBase(repo, `refs/heads/${trunk}`);
  const message =
    `The layer below has no artifact, so this is compared with ${quote(commit.slice(0, 7))} of ` +
    `${quote(trunk)}. The change includes that of every layer below.`;
  return {
    commit,
    finding: { code: "stack-base", severity: "notice", title: "Compared with the stack's base", message },
  };
}
