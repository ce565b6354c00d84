import { posix } from "node:path";
import type { Result } from "@predgate/core";
import { renderMarkdown } from "@predgate/report";
import { createClient, explain, isRefusal } from "./github/client.js";
import { type Comment, type Target, upsertComment } from "./github/comment.js";
import type { Inputs } from "./inputs.js";
import { info, warn } from "./log.js";

const FORK_ADVICE =
  "A pull request from a fork gets no `pull-requests: write`. " +
  "To comment on one, add a `workflow_run` workflow with `post-result`.";

/** Puts the result in the pull request's comment. It never throws: GitHub's health has no say in the verdict. */
export async function announce(result: Result, target: Target, inputs: Inputs): Promise<void> {
  if (inputs.comment === "never") return;
  try {
    const outcome = await upsertComment(createClient(inputs["github-token"]), target, {
      key: inputs["comment-key"] || posix.join(inputs["working-directory"], inputs.name || "default"),
      render: (maxLength) => renderMarkdown(result, { maxLength, branch: target.branch }),
      start: whenToStart(result, inputs),
    });
    info(outcome);
  } catch (error) {
    const why = target.readOnly && isRefusal(error) ? FORK_ADVICE : explain(error, "pull-requests: write");
    warn(`Cannot write the comment, so any earlier one is out of date. The report is in the job summary. ${why}`);
  }
}

function whenToStart(result: Result, inputs: Inputs): Comment["start"] {
  if (inputs.comment !== "on-change") return "always";
  return isNews(result) ? "if-current" : "never";
}

function isNews({ verdict, evaluations }: Result): boolean {
  return (
    verdict !== "pass" ||
    evaluations.some(
      ({ unchanged, untouched, accepted, findings }) =>
        !(unchanged || untouched) || accepted !== null || findings.some(({ severity }) => severity === "warning"),
    )
  );
}
