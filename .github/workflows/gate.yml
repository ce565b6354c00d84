# Written by `npm run generate`: edit scripts/generate/workflows.ts.
name: Gate predictions
on:
  workflow_call:
    inputs:
      predictions:
        description: "The PR's predictions: a file, or a folder of part files"
        type: string
      baseline:
        description: A file to compare with, in place of the base commit's
        type: string
      truth:
        description: The file of true labels, where they are not beside the predictions
        type: string
      metadata:
        description: A table by id with slices, groups and weights, for files that have no columns
        type: string
      label-column:
        description: The column that holds the true label or value
        type: string
      prediction-column:
        description: The column that holds the prediction
        type: string
      score-column:
        description: The column that holds the positive class's score, or a list of each class's
        type: string
      id-column:
        description: The column, or columns together, by which rows are paired. `false` for none
        type: string
      weight-column:
        description: The column that holds the sample weight
        type: string
      split-column:
        description: The column that holds `train`, `validation` or `test`
        type: string
      count-column:
        description: The column that holds how many identical rows each row stands for. `false` for none
        type: string
      run-column:
        description: The column that holds the training run or seed. Metrics are then the mean over runs
        type: string
      group-column:
        description: The column that holds the patient, store or document whose rows move together, and are resampled together
        type: string
      base-prediction-column:
        description: The column that holds the base's prediction, where one file holds both sides
        type: string
      base-score-column:
        description: The column that holds the base's score, where one file holds both sides
        type: string
      input-column:
        description: Columns that are part of the question, such as a prompt. If they change, the test set has changed
        type: string
      ignore-column:
        description: Columns whose changes do not matter. They may be globs, such as `debug.*`
        type: string
      harness:
        description: The tool that wrote the predictions, where they are its own output. One of `lm-eval`, `promptfoo`, `inspect`, `deepeval`
        type: string
      records:
        description: The dotted path to the list of rows in a JSON document, such as `results.results`
        type: string
      repeats:
        description: "Rows that share an id are repeats of one example, under `task: measures`"
        type: string
      missing-prediction:
        description: What an empty prediction is. By default an error. One of `error`, `wrong`
        type: string
      split:
        description: The split to measure and gate. By default validation, else test. One of `train`, `validation`, `test`
        type: string
      task:
        description: "`binary`, `multiclass` or `regression`, which are inferred by default, or `multilabel`, `spans`, `retrieval`, `answers`, `fields`, `tool-calls`, `transcripts`, `translations`, `detection`, `quantiles`, `measures` or a plugin's task"
        type: string
      task-options:
        description: The task's own options, such as `k=5`
        type: string
      measures:
        description: "Columns with a number for each row, to gate: `COLUMN[:AGGREGATE][:BETTER]`"
        type: string
      positive:
        description: The positive class. Inferred for 0/1, -1/1, true/false, yes/no and positive/negative
        type: string
      average:
        description: How precision, recall and F1 are averaged. By default binary with a positive class, else macro. One of `binary`, `macro`, `micro`, `weighted`
        type: string
      beta:
        description: The β of `fbeta`. Default 1
        type: string
      logits:
        description: The scores are logits. A threshold still applies to the probability
        type: string
      ignore-label:
        description: Drop the rows that have this true label
        type: string
      slice:
        description: Columns to break the metrics down by. They may be crossed or binned
        type: string
      show:
        description: Columns whose values stand beside each changed row
        type: string
      explore:
        description: Whether to search the unread columns for where the damage is, or which ones. By default on, except for files made in CI
        type: string
      quote:
        description: Whether reports may quote the text of rows. By default `check` and the Action quote only files that git tracks
        type: string
      tolerance:
        description: "How much worse a gated metric may get: `0.01`, or `2%` of the base. Default 0"
        type: string
      noise:
        description: The noise that a drop must exceed to fail. Default none. One of `none`, `rows`, `runs`
        type: string
      damage:
        description: What happens when a class, slice or held-out split is clearly worse than the rest. Default fail. One of `fail`, `warn`, `off`
        type: string
      max-dropped:
        description: The share of the base's rows that the PR may drop, such as `30%`
        type: string
      max-relabelled:
        description: The share of the base's rows whose truth the PR may change, such as `2%`
        type: string
      reference:
        description: A git ref or a file that the PR is also compared with, so that drops cannot add up
        type: string
      reference-tolerance:
        description: How much worse than `reference` a gated metric may get. By default each gate's own tolerance
        type: string
      sources:
        description: Globs of the model's code. The report warns if they change and the predictions do not
        type: string
      plugins:
        description: Each plugin's package name or relative path, mapped to its options, or to `false` to turn it off
        type: string
      config:
        description: The config file, if it is not `predgate.yml`
        type: string
      name:
        description: The one evaluation of the config to run
        type: string
      base-ref:
        description: The branch, tag or commit to compare with, in place of the one that the event gives
        type: string
      working-directory:
        description: The folder that paths are relative to
        type: string
        default: .
      comment:
        description: When to comment. `on-change` starts no comment for unchanged predictions, but updates an earlier one. One of `always`, `on-change`, `never`
        type: string
        default: always
      comment-key:
        description: Each key has a comment of its own. By default it is made from `working-directory` and `name`
        type: string
      fail-on-regression:
        description: Whether a failed gate fails the step. An error always does. One of `true`, `false`
        type: boolean
        default: true
      history:
        description: Whether a run on the default branch also writes each model's history, with a page and badges. One of `true`, `false`
        type: boolean
        default: false
      history-since:
        description: The tag, commit or date at which the history starts
        type: string
      result-artifact:
        description: Uploads the result as an artifact of this name, for `post-result`
        type: string
    secrets:
      token:
        description: A token to use in place of the job's own
        required: false
    outputs:
      verdict:
        description: "`pass`, `fail` or `error`"
        value: ${{ jobs.gate.outputs.verdict }}
      f1:
        description: The PR's F1, when one evaluation ran
        value: ${{ jobs.gate.outputs.f1 }}
      recall:
        description: The PR's recall, when one evaluation ran
        value: ${{ jobs.gate.outputs.recall }}
      f1-delta:
        description: The PR's F1 minus the base's, when one evaluation ran
        value: ${{ jobs.gate.outputs.f1-delta }}
      recall-delta:
        description: The PR's recall minus the base's, when one evaluation ran
        value: ${{ jobs.gate.outputs.recall-delta }}
jobs:
  gate:
    runs-on: ubuntu-latest
    outputs:
      verdict: ${{ steps.predgate.outputs.verdict }}
      f1: ${{ steps.predgate.outputs.f1 }}
      recall: ${{ steps.predgate.outputs.recall }}
      f1-delta: ${{ steps.predgate.outputs.f1-delta }}
      recall-delta: ${{ steps.predgate.outputs.recall-delta }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: predgate
        uses: OWNER/predgate@main
        with:
          predictions: ${{ inputs.predictions }}
          baseline: ${{ inputs.baseline }}
          truth: ${{ inputs.truth }}
          metadata: ${{ inputs.metadata }}
          label-column: ${{ inputs.label-column }}
          prediction-column: ${{ inputs.prediction-column }}
          score-column: ${{ inputs.score-column }}
          id-column: ${{ inputs.id-column }}
          weight-column: ${{ inputs.weight-column }}
          split-column: ${{ inputs.split-column }}
          count-column: ${{ inputs.count-column }}
          run-column: ${{ inputs.run-column }}
          group-column: ${{ inputs.group-column }}
          base-prediction-column: ${{ inputs.base-prediction-column }}
          base-score-column: ${{ inputs.base-score-column }}
          input-column: ${{ inputs.input-column }}
          ignore-column: ${{ inputs.ignore-column }}
          harness: ${{ inputs.harness }}
          records: ${{ inputs.records }}
          repeats: ${{ inputs.repeats }}
          missing-prediction: ${{ inputs.missing-prediction }}
          split: ${{ inputs.split }}
          task: ${{ inputs.task }}
          task-options: ${{ inputs.task-options }}
          measures: ${{ inputs.measures }}
          positive: ${{ inputs.positive }}
          average: ${{ inputs.average }}
          beta: ${{ inputs.beta }}
          logits: ${{ inputs.logits }}
          ignore-label: ${{ inputs.ignore-label }}
          slice: ${{ inputs.slice }}
          show: ${{ inputs.show }}
          explore: ${{ inputs.explore }}
          quote: ${{ inputs.quote }}
          tolerance: ${{ inputs.tolerance }}
          noise: ${{ inputs.noise }}
          damage: ${{ inputs.damage }}
          max-dropped: ${{ inputs.max-dropped }}
          max-relabelled: ${{ inputs.max-relabelled }}
          reference: ${{ inputs.reference }}
          reference-tolerance: ${{ inputs.reference-tolerance }}
          sources: ${{ inputs.sources }}
          plugins: ${{ inputs.plugins }}
          config: ${{ inputs.config }}
          name: ${{ inputs.name }}
          base-ref: ${{ inputs.base-ref }}
          working-directory: ${{ inputs.working-directory }}
          comment: ${{ inputs.comment }}
          comment-key: ${{ inputs.comment-key }}
          fail-on-regression: ${{ inputs.fail-on-regression }}
          history: ${{ inputs.history }}
          history-since: ${{ inputs.history-since }}
          github-token: ${{ secrets.token || github.token }}
      - if: ${{ !cancelled() && inputs.result-artifact && steps.predgate.outputs.result }}
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ inputs.result-artifact }}
          path: ${{ steps.predgate.outputs.result }}
          overwrite: true
