import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import { context } from "@actions/github";
import { InputError, quote, quoteList } from "@predgate/core";
import { type CheckOptions, parentsOf, type Repository, resolveCommit } from "@predgate/runner";
import { changedPaths, matchSources } from "@predgate/runner/internal";
import { jobFolder } from "./folders.js";
import { downloadArtifact, listArtifacts } from "./github/artifacts.js";
import { type Client, createClient, explain, paged, withRetries } from "./github/client.js";

export type FindBaseline = NonNullable<CheckOptions["baselineArtifact"]>;

/** What the runs on one commit left. */
type Upload = { folder: string } | "expired" | "none";

const LARGEST_MEBIBYTES = 2048;

/** A run on another event, such as `workflow_run`, is filed under one commit but may have run a pull request's code. */
const TRUSTED_EVENTS = ["push", "workflow_dispatch", "schedule", "merge_group"];

/** Each run costs a request, and a schedule can leave hundreds of runs on one commit. */
const MOST_RUNS_OF_A_WORKFLOW = 10;

/** Each earlier commit costs a fetch and several requests. */
const MOST_ANCESTORS = 20;

const short = (commit: string): string => quote(commit.slice(0, 7));

/** Finds what a run on the base commit left, or says what to run to get it. No commit is asked about twice. */
export function openBaselines(repo: Repository, token: string, name: string): FindBaseline {
  const uploads = new Map<string, Promise<Upload>>();
  const uploadOf = (commit: string): Promise<Upload> => {
    if (!uploads.has(commit)) uploads.set(commit, fetchUpload(token, name, commit));
    return uploads.get(commit)!;
  };
  return async (base, sources) => {
    const own = await uploadOf(base);
    if (typeof own === "object") return own;
    if (own === "expired")
      return { missing: `Artifact ${quote(name)} of base commit ${short(base)} has expired. ${FIX}` };

    for await (const ancestor of withSameSources(repo, base, sources)) {
      const upload = await uploadOf(ancestor);
      if (upload === "expired") break;
      if (upload === "none") continue;
      const message =
        `Base commit ${short(base)} has no artifact ${quote(name)}, so that of ${short(ancestor)} was used. ` +
        "Nothing in `sources` changed between them.";
      const title = "The baseline is from an earlier commit";
      return { ...upload, finding: { code: "earlier-artifact", severity: "notice", title, message } };
    }
    return { missing: describeMissing(name, base, sources) };
  };
}

const FIX =
  "Run the workflow that uploads it on the base branch (Actions, Run workflow), or wait for it to finish. Then run " +
  "this check again, after updating this branch if the base branch has moved on.";

function describeMissing(name: string, base: string, sources: string[]): string {
  const earlier =
    sources.length === 0
      ? "With `sources` set, an earlier commit's artifact serves while those files are unchanged."
      : "No earlier commit with the same `sources` has one either.";
  return (
    `Base commit ${short(base)} has no artifact ${quote(name)}. Only runs on ${quoteList(TRUSTED_EVENTS)} count, and a ` +
    `commit that a bot pushes with \`GITHUB_TOKEN\` starts none. ${earlier} ${FIX}`
  );
}

/** The first parents of `base`, nearest first, for as long as they hold the same model as it does. */
async function* withSameSources(repo: Repository, base: string, sources: string[]): AsyncGenerator<string> {
  if (sources.length === 0) return;
  const isSource = await matchSources(sources);
  let commit = base;
  for (let count = 0; count < MOST_ANCESTORS; count++) {
    const [parent] = await parentsOf(repo, commit);
    if (!parent) return;
    commit = await resolveCommit(repo, parent);
    if ((await changedPaths(repo, commit, base)).some((path) => isSource(path))) return;
    yield commit;
  }
}

async function fetchUpload(token: string, name: string, commit: string): Promise<Upload> {
  try {
    const client = createClient(token);
    return await withRetries(() => search(client, name, commit));
  } catch (error) {
    throw new InputError(`Cannot get the baseline from artifact ${quote(name)}. ${explain(error, "actions: read")}`);
  }
}

async function search(client: Client, name: string, commit: string): Promise<Upload> {
  let expired = false;
  for (const run of await listRuns(client, commit)) {
    for (const artifact of await listArtifacts(client, run, name)) {
      const files = await downloadArtifact(client, artifact, LARGEST_MEBIBYTES);
      if (files) return { folder: await unpack(name, files) };
      expired = true;
    }
  }
  return expired ? "expired" : "none";
}

/** The ids of this repository's runs that checked `commit` out, newest first. */
async function listRuns(client: Client, commit: string): Promise<number[]> {
  const ids: number[] = [];
  // GitHub gives at most 1,000 runs for one query, so runs on other events must not use up the places.
  for (const event of TRUSTED_EVENTS) {
    const query = { ...context.repo, head_sha: commit, event, exclude_pull_requests: true };
    const runs = paged(
      async (paging) => (await client.rest.actions.listWorkflowRunsForRepo({ ...query, ...paging })).data.workflow_runs,
    );
    const runsByWorkflow = new Map<number, number>();
    for await (const run of runs) {
      // A fork can run a workflow on the same commit, from a branch of the same name.
      if (run.head_repository?.id !== run.repository.id) continue;
      const newer = runsByWorkflow.get(run.workflow_id) ?? 0;
      runsByWorkflow.set(run.workflow_id, newer + 1);
      if (newer < MOST_RUNS_OF_A_WORKFLOW) ids.push(run.id);
    }
  }
  return ids.sort((a, b) => b - a);
}

async function unpack(name: string, files: Record<string, Uint8Array>): Promise<string> {
  const folder = await jobFolder();
  for (const [path, bytes] of Object.entries(files)) {
    const target = join(folder, path);
    if (!target.startsWith(folder + sep)) {
      throw new InputError(`Artifact ${quote(name)} holds ${quote(path)}, which leads outside it. Upload it again.`);
    }
    await mkdir(dirname(target), { recursive: true });
    await writeFile(target, bytes);
  }
  return folder;
}
