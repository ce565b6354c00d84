# Written by `npm run generate`: edit scripts/generate/workflows.ts.
name: predgate
description: Fails a pull request whose model predictions got worse, and says why
branding:
  icon: check-square
  color: green
inputs:
  predictions:
    description: "The PR's predictions: a file, or a folder of part files"
  baseline:
    description: A file to compare with, in place of the base commit's
  truth:
    description: The file of true labels, where they are not beside the predictions
  metadata:
    description: A table by id with slices, groups and weights, for files that have no columns
  label-column:
    description: The column that holds the true label or value
  prediction-column:
    description: The column that holds the prediction
  score-column:
    description: The column that holds the positive class's score, or a list of each class's
  id-column:
    description: The column, or columns together, by which rows are paired. `false` for none
  weight-column:
    description: The column that holds the sample weight
  split-column:
    description: The column that holds `train`, `validation` or `test`
  count-column:
    description: The column that holds how many identical rows each row stands for. `false` for none
  run-column:
    description: The column that holds the training run or seed. Metrics are then the mean over runs
  group-column:
    description: The column that holds the patient, store or document whose rows move together, and are resampled together
  base-prediction-column:
    description: The column that holds the base's prediction, where one file holds both sides
  base-score-column:
    description: The column that holds the base's score, where one file holds both sides
  input-column:
    description: Columns that are part of the question, such as a prompt. If they change, the test set has changed
  ignore-column:
    description: Columns whose changes do not matter. They may be globs, such as `debug.*`
  harness:
    description: The tool that wrote the predictions, where they are its own output. One of `lm-eval`, `promptfoo`, `inspect`, `deepeval`
  records:
    description: The dotted path to the list of rows in a JSON document, such as `results.results`
  repeats:
    description: "Rows that share an id are repeats of one example, under `task: measures`"
  missing-prediction:
    description: What an empty prediction is. By default an error. One of `error`, `wrong`
  split:
    description: The split to measure and gate. By default validation, else test. One of `train`, `validation`, `test`
  task:
    description: "`binary`, `multiclass` or `regression`, which are inferred by default, or `multilabel`, `spans`, `retrieval`, `answers`, `fields`, `tool-calls`, `transcripts`, `translations`, `detection`, `quantiles`, `measures` or a plugin's task"
  task-options:
    description: The task's own options, such as `k=5`
  measures:
    description: "Columns with a number for each row, to gate: `COLUMN[:AGGREGATE][:BETTER]`"
  positive:
    description: The positive class. Inferred for 0/1, -1/1, true/false, yes/no and positive/negative
  average:
    description: How precision, recall and F1 are averaged. By default binary with a positive class, else macro. One of `binary`, `macro`, `micro`, `weighted`
  beta:
    description: The β of `fbeta`. Default 1
  logits:
    description: The scores are logits. A threshold still applies to the probability
  ignore-label:
    description: Drop the rows that have this true label
  slice:
    description: Columns to break the metrics down by. They may be crossed or binned
  show:
    description: Columns whose values stand beside each changed row
  explore:
    description: Whether to search the unread columns for where the damage is, or which ones. By default on, except for files made in CI
  quote:
    description: Whether reports may quote the text of rows. By default `check` and the Action quote only files that git tracks
  tolerance:
    description: "How much worse a gated metric may get: `0.01`, or `2%` of the base. Default 0"
  noise:
    description: The noise that a drop must exceed to fail. Default none. One of `none`, `rows`, `runs`
  damage:
    description: What happens when a class, slice or held-out split is clearly worse than the rest. Default fail. One of `fail`, `warn`, `off`
  max-dropped:
    description: The share of the base's rows that the PR may drop, such as `30%`
  max-relabelled:
    description: The share of the base's rows whose truth the PR may change, such as `2%`
  reference:
    description: A git ref or a file that the PR is also compared with, so that drops cannot add up
  reference-tolerance:
    description: How much worse than `reference` a gated metric may get. By default each gate's own tolerance
  sources:
    description: Globs of the model's code. The report warns if they change and the predictions do not
  plugins:
    description: Each plugin's package name or relative path, mapped to its options, or to `false` to turn it off
  config:
    description: The config file, if it is not `predgate.yml`
  name:
    description: The one evaluation of the config to run
  base-ref:
    description: The branch, tag or commit to compare with, in place of the one that the event gives
  github-token:
    description: The token for the comment, for fetching the base commit and for artifacts
    default: ${{ github.token }}
  working-directory:
    description: The folder that paths are relative to
    default: .
  comment:
    description: When to comment. `on-change` starts no comment for unchanged predictions, but updates an earlier one. One of `always`, `on-change`, `never`
    default: always
  comment-key:
    description: Each key has a comment of its own. By default it is made from `working-directory` and `name`
  fail-on-regression:
    description: Whether a failed gate fails the step. An error always does. One of `true`, `false`
    default: "true"
  baseline-artifact:
    description: The artifact in which the base commit's run left its predictions
  post-result:
    description: On `workflow_run`, the artifact that holds the finished run's result, to post as its comment
  history:
    description: Whether a run on the default branch also writes each model's history, with a page and badges. One of `true`, `false`
    default: "false"
  history-since:
    description: The tag, commit or date at which the history starts
outputs:
  verdict:
    description: "`pass`, `fail` or `error`"
  f1:
    description: The PR's F1, when one evaluation ran
  recall:
    description: The PR's recall, when one evaluation ran
  f1-delta:
    description: The PR's F1 minus the base's, when one evaluation ran
  recall-delta:
    description: The PR's recall minus the base's, when one evaluation ran
  result:
    description: The path of the result, as JSON
  report:
    description: The path of the report, as markdown
  html:
    description: The path of the report, as one HTML page
  history-html:
    description: With `history`, the path of its page
  history-site:
    description: With `history`, a folder that holds the page as `index.html`, and a badge `NAME.svg` for each evaluation
  history-json:
    description: With `history`, its path as JSON
runs:
  using: node24
  main: packages/action/launch.js
