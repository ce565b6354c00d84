import { SETTINGS } from "@predgate/runner";

export interface Input {
  name: string;
  description: string;
  default?: string;
  choices?: readonly string[];
}

/** The settings that are also inputs. `threshold` is part of the model, so only a commit's own config gives it. */
export const SETTING_INPUTS: readonly Input[] = SETTINGS.filter(({ name }) => name !== "threshold");

/** The inputs that steer the Action itself. */
export const ACTION_INPUTS = [
  { name: "config", description: "The config file, if it is not `predgate.yml`" },
  { name: "name", description: "The one evaluation of the config to run" },
  {
    name: "base-ref",
    description: "The branch, tag or commit to compare with, in place of the one that the event gives",
  },
  {
    name: "github-token",
    description: "The token for the comment, for fetching the base commit and for artifacts",
    // biome-ignore lint/suspicious/noTemplateCurlyInString: a workflow expression
    default: "${{ github.token }}",
  },
  { name: "working-directory", description: "The folder that paths are relative to", default: "." },
  {
    name: "comment",
    description: "When to comment. `on-change` starts no comment for unchanged predictions, but updates an earlier one",
    default: "always",
    choices: ["always", "on-change", "never"],
  },
  {
    name: "comment-key",
    description: "Each key has a comment of its own. By default it is made from `working-directory` and `name`",
  },
  {
    name: "fail-on-regression",
    description: "Whether a failed gate fails the step. An error always does",
    default: "true",
    choices: ["true", "false"],
  },
  { name: "baseline-artifact", description: "The artifact in which the base commit's run left its predictions" },
  {
    name: "post-result",
    description: "On `workflow_run`, the artifact that holds the finished run's result, to post as its comment",
  },
  {
    name: "history",
    description: "Whether a run on the default branch also writes each model's history, with a page and badges",
    default: "false",
    choices: ["true", "false"],
  },
  { name: "history-since", description: "The tag, commit or date at which the history starts" },
] as const satisfies readonly Input[];

export const OUTPUTS = {
  verdict: "`pass`, `fail` or `error`",
  f1: "The PR's F1, when one evaluation ran",
  recall: "The PR's recall, when one evaluation ran",
  "f1-delta": "The PR's F1 minus the base's, when one evaluation ran",
  "recall-delta": "The PR's recall minus the base's, when one evaluation ran",
  result: "The path of the result, as JSON",
  report: "The path of the report, as markdown",
  html: "The path of the report, as one HTML page",
  "history-html": "With `history`, the path of its page",
  "history-site":
    "With `history`, a folder that holds the page as `index.html`, and a badge `NAME.svg` for each evaluation",
  "history-json": "With `history`, its path as JSON",
};
