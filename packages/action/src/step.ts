import { context } from "@actions/github";
import { InputError, isInputError, messageOf, quote, type Result } from "@predgate/core";
import { resultOf } from "@predgate/core/internal";
import { renderMarkdown } from "@predgate/report";
import { announce } from "./announce.js";
import { isOnDefaultBranch, readEvent } from "./event.js";
import { gate } from "./gate.js";
import { createClient } from "./github/client.js";
import type { Target } from "./github/comment.js";
import { type Inputs, validateInputs } from "./inputs.js";
import { annotate, info, printReport } from "./log.js";
import { writeOutputs } from "./outputs.js";

/** A run that ended in another way never reached the check. A fork's run that awaits approval is `action_required`. */
const CONCLUSIONS_WITH_A_RESULT: (string | null)[] = ["success", "failure", "timed_out"];

/** Runs the step, and gives its exit code: 0 pass, 1 a gate failed, 2 an error. */
export function runStep(inputs: Inputs): Promise<number> {
  return inputs["post-result"] ? relay(inputs) : judge(inputs);
}

async function judge(inputs: Inputs): Promise<number> {
  let result: Result;
  try {
    validateInputs(inputs);
    result = await gate(inputs);
  } catch (error) {
    result = errorResult(error);
  }
  annotate(result, inputs);
  await publish(result, eventPullRequest(), inputs);
  const historyFailed = inputs.history === "true" && !(await addHistory(inputs));
  if (result.verdict === "error" || historyFailed) return 2;
  return result.verdict === "fail" && inputs["fail-on-regression"] !== "false" ? 1 : 0;
}

/** Whether the history was written, or this run is not one that writes it. */
async function addHistory(inputs: Inputs): Promise<boolean> {
  if (!isOnDefaultBranch()) {
    info("Only a run on the default branch writes the history.");
    return true;
  }
  try {
    await (await import("./history.js")).publishHistory(inputs);
    return true;
  } catch (error) {
    annotate(errorResult(error), inputs);
    return false;
  }
}

/** Posts another run's result. That run holds the check, so this one fails only on an error of its own. */
async function relay(inputs: Inputs): Promise<number> {
  let target: Target | null = null;
  try {
    validateInputs(inputs);
    const event = readEvent();
    const run = event.workflow_run;
    if (!run) throw new InputError(`Input \`post-result\` needs a \`workflow_run\` event, not ${quote(event.name)}.`);
    const { downloadResult, findPullRequest } = await import("./post-result.js");
    const client = createClient(inputs["github-token"]);
    if (CONCLUSIONS_WITH_A_RESULT.includes(run.conclusion)) target = await findPullRequest(client, run);
    if (!target) {
      info("Nothing to post: the run did not finish, or its commit is not the head of exactly one open pull request.");
      return 0;
    }
    const result = await downloadResult(client, run, inputs["post-result"]);
    // A result of the right shape can still make no sense. That must show as an error, not as a comment left alone.
    renderMarkdown(result);
    await publish(result, target, inputs);
    return 0;
  } catch (error) {
    const result = errorResult(error);
    annotate(result, inputs);
    await publish(result, target, inputs);
    return 2;
  }
}

async function publish(result: Result, target: Target | null, inputs: Inputs): Promise<void> {
  printReport(result);
  await Promise.all([target && announce(result, target, inputs), writeOutputs(result)]);
}

function eventPullRequest(): Target | null {
  const event = readEvent();
  if (!event.pull_request) return null;
  const { number, head, base } = event.pull_request;
  const branch = head.repo?.html_url ? { repository: head.repo.html_url, name: head.ref } : undefined;
  return { number, headCommit: head.sha, runId: context.runId || 0, readOnly: head.repo?.id !== base.repo?.id, branch };
}

function errorResult(error: unknown): Result {
  if (isInputError(error)) return resultOf([], [{ message: error.message, file: error.file, line: error.line }]);
  const message = `predgate failed unexpectedly: ${quote(messageOf(error), 500)}. Please report this.`;
  return resultOf([], [{ message }]);
}
