import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { type Finding, InputError, quote, type Result } from "@predgate/core";
import { type CheckOptions, check, confine, resolveCommit } from "@predgate/runner";
import { baseOfEvent, baseOfStack, gitAccess } from "./base.js";
import { type FindBaseline, openBaselines } from "./baseline-artifact.js";
import { readEvent } from "./event.js";
import { runnerFolders } from "./folders.js";
import type { Inputs } from "./inputs.js";

/** What a check and a history take from the inputs. */
export async function runOptions(inputs: Inputs): Promise<CheckOptions> {
  const { workspace, temp } = runnerFolders();
  const directory = await confine(resolve(workspace, inputs["working-directory"]), [workspace], { deep: false });
  if (!(await stat(directory).catch(() => null))?.isDirectory()) {
    throw new InputError(
      `Input \`working-directory\` is ${quote(inputs["working-directory"])}, which is not a folder of the workspace. ` +
        "Check its spelling, and run `actions/checkout` first.",
    );
  }
  return {
    directory,
    overrides: inputs.overrides,
    config: inputs.config || undefined,
    name: inputs.name || undefined,
    access: gitAccess(inputs["github-token"]),
    handleSignals: true,
    confinement: { workspace, temp },
  };
}

/** Checks the workspace's predictions against the base that the event or `base-ref` gives. */
export async function gate(inputs: Inputs): Promise<Result> {
  const event = readEvent();
  if (event.name === "pull_request_target") {
    throw new InputError(
      "predgate does not run on `pull_request_target`: that event checks out the base branch, and its secrets would " +
        "be open to a fork's plugins. Use `pull_request`, and comment on forks from a `workflow_run` workflow " +
        "with `post-result`.",
    );
  }
  if (event.name === "workflow_run" && !inputs["base-ref"]) {
    throw new InputError(
      "On `workflow_run` there is no base to compare with. " +
        "Set `post-result` to post the finished run's result, or `base-ref`.",
    );
  }
  const artifact = inputs["baseline-artifact"];
  const ref = inputs["base-ref"];
  const options = await runOptions(inputs);
  if (!artifact) return check({ ...options, base: ref || baseOfEvent });

  const notices: Finding[] = [];
  let findBaseline: FindBaseline;
  const result = await check({
    ...options,
    async base(repo) {
      findBaseline = openBaselines(repo, inputs["github-token"], artifact);
      if (ref) return resolveCommit(repo, ref);
      const stack = await baseOfStack(repo);
      if (stack) notices.push(stack.finding);
      return stack?.commit ?? baseOfEvent(repo);
    },
    baselineArtifact: (commit, sources) => findBaseline(commit, sources),
  });
  for (const { findings } of result.evaluations) findings.unshift(...notices);
  return result;
}
