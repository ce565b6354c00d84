import { context } from "@actions/github";
import { InputError, messageOf, quote, type Result } from "@predgate/core";
import { resultOf } from "@predgate/core/internal";
import { fromJSONSchema } from "zod";
import schema from "../../../schemas/result.schema.json" with { type: "json" };
import type { WorkflowRun } from "./event.js";
import { downloadArtifact, listArtifacts } from "./github/artifacts.js";
import { type Client, explain, paged, withRetries } from "./github/client.js";
import type { Target } from "./github/comment.js";

/** One evaluation lists up to 5,000 changed rows, each with several texts of up to 2,000 characters. */
const LARGEST_MEBIBYTES = 256;
const FILE = "result.json";

/** The open pull request that a run was for, by GitHub's word alone. `null` unless there is exactly one. */
export async function findPullRequest(client: Client, run: WorkflowRun): Promise<Target | null> {
  const source = run.head_repository;
  if (run.event !== "pull_request" || !source) return null;
  const head = `${source.owner.login}:${run.head_branch}`;
  const numbers = await withRetries(async () => {
    const pulls = paged(
      async (paging) => (await client.rest.pulls.list({ ...context.repo, state: "open", head, ...paging })).data,
    );
    const found = [];
    for await (const pull of pulls) {
      if (pull.head.sha === run.head_sha && pull.head.repo?.id === source.id) found.push(pull.number);
    }
    return found;
  }).catch((error) => {
    throw new InputError(`Cannot find the run's pull request. ${explain(error, "pull-requests: write")}`);
  });
  const branch = source.html_url ? { repository: source.html_url, name: run.head_branch } : undefined;
  return numbers.length === 1
    ? { number: numbers[0]!, headCommit: run.head_sha, runId: run.id, readOnly: false, branch }
    : null;
}

/** The result that a run uploaded. A fork wrote it, so it is only ever parsed, validated and drawn again. */
export async function downloadResult(client: Client, run: WorkflowRun, name: string): Promise<Result> {
  const files = await withRetries(async () => {
    const [newest] = await listArtifacts(client, run.id, name);
    return newest && downloadArtifact(client, newest, LARGEST_MEBIBYTES);
  }).catch((error) => {
    throw new InputError(`Cannot get the result from artifact ${quote(name)}. ${explain(error, "actions: read")}`);
  });
  const fix = "Check that its workflow uploads the `result` output even after a failure, and see that run's log.";
  const bytes = files?.[FILE];
  if (!bytes) throw new InputError(`The run left no artifact ${quote(name)} with a ${quote(FILE)}. ${fix}`);

  const invalid = (why: string) =>
    new InputError(`Artifact ${quote(name)} holds no valid result: ${quote(why)}. ${fix}`);
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw invalid(messageOf(error));
  }
  const [issue] = fromJSONSchema(schema as Parameters<typeof fromJSONSchema>[0]).safeParse(json).error?.issues ?? [];
  if (issue) throw invalid(`${issue.path.join(".")}: ${issue.message}`);

  const claimed = json as Result;
  const result = resultOf(claimed.evaluations, claimed.errors);
  if (result.verdict !== claimed.verdict) throw invalid("its verdict does not follow from its gates");
  if (result.evaluations.length + result.errors.length === 0) throw invalid("it has no evaluation");
  return result;
}
