import { emptyEvaluation, resultOf } from "@predgate/core/internal";

export const change = (base, head, interval = null) => ({
  base,
  head,
  delta: base === null || head === null ? null : head - base,
  interval,
});

export const metric = (title, base, head, more = {}) => ({
  title,
  better: "higher",
  shown: false,
  ...change(base, head),
  ...more,
});

export const gate = (id, status, base, head, more = {}) => ({
  name: id,
  kind: "regression",
  metric: id,
  status,
  reason: `The reason of ${id}.`,
  base,
  head,
  limit: 0,
  ...more,
});

export const classOf = (label, base, head) => ({
  label,
  support: 50,
  metrics: { precision: change(base, head), recall: change(base, head), f1: change(base, head) },
});

const operatingPoints = (skill) =>
  Array.from({ length: 101 }, (_, step) => {
    const threshold = step / 100;
    const [recall, precision] = [1 - threshold ** skill, 0.5 + threshold / 2];
    return {
      threshold,
      precision,
      recall,
      f1: (2 * precision * recall) / (precision + recall),
      falsePositiveRate: (1 - threshold) ** skill,
    };
  });

export const learningCurve = {
  title: "Learning curve",
  x: { label: "Training rows" },
  y: { label: "Error" },
  series: [
    {
      name: "Training",
      points: [
        [100, 0.01],
        [200, 0.02],
        [800, 0.03],
      ],
    },
    {
      name: "Validation",
      points: [
        [100, 0.3],
        [200, 0.2],
        [800, 0.1],
      ],
    },
  ],
  ranges: [{ from: 100, to: 200, label: "overfits" }],
};

export function passing(more = {}) {
  return {
    ...emptyEvaluation("spam", "compared"),
    task: "binary",
    rows: 855,
    assumed: {
      predictions: "eval/spam.csv",
      baseCommit: "4f2a9c1".padEnd(40, "0"),
      columns: { id: "key", label: "truth" },
      positive: "spam",
      average: "binary",
      threshold: 0.4,
      pairing: "id",
      config: "predgate.yml",
      overrides: { tolerance: "0" },
    },
    metrics: {
      precision: metric("Precision", 0.951, 0.951, { shown: true }),
      kappa: metric("Kappa", 0.8, 0.8),
      f1: metric("F1", 0.928, 0.928),
      recall: metric("Recall", 0.906, 0.906),
    },
    classes: [classOf("ham", 0.9, 0.9), classOf("spam", 0.928, 0.928)],
    flips: { broken: 2, fixed: 2 },
    gates: [gate("f1", "pass", 0.928, 0.928), gate("recall", "pass", 0.906, 0.906)],
    ...more,
  };
}

export function failing(more = {}) {
  const missed = { truth: "spam", predicted: "ham", base: 30, head: 55, examples: ["p-031", "p-077"] };
  const sides = { base: operatingPoints(3), head: operatingPoints(2) };
  return passing({
    metrics: {
      ...passing().metrics,
      f1: metric("F1", 0.928, 0.898, { interval: [-0.05, -0.011] }),
      recall: metric("Recall", 0.906, 0.828, { interval: [-0.109, -0.049] }),
    },
    slices: [{ name: "language=de", column: "language", value: "de", rows: 40, metrics: { recall: change(0.9, 0.5) } }],
    flips: { broken: 25, fixed: 10 },
    confusion: {
      labels: ["ham", "spam"],
      omitted: 0,
      cells: [missed, { ...missed, predicted: "spam", base: 290, head: 265 }],
      grown: [missed],
    },
    changedRows: [{ id: "p-031", change: "broken", truth: "spam", base: "spam", head: "ham" }],
    curves: { label: "spam", points: sides, grid: sides },
    gates: [gate("f1", "fail", 0.928, 0.898), gate("recall", "fail", 0.906, 0.828)],
    acceptance: { evaluation: "spam", digest: "v1-3fa9c2e41b07", worst: { f1: 0.8983050847457628, recall: 0.828125 } },
    ...more,
  });
}

export const answer = (id, more = {}) => ({
  id,
  change: "worse",
  truth: "Paris",
  base: "Paris",
  head: "no idea",
  ...more,
});

export const answers = (more = {}) =>
  failing({ task: "answers", classes: [], slices: [], confusion: null, curves: null, changedRows: [], ...more });

export const one = (evaluation) => resultOf([evaluation]);

/** A result with `text` in every place that takes a string. */
export function forged(text) {
  const cell = { truth: text, predicted: `${text}2`, base: 1, head: 5, examples: [text, text] };
  const chart = {
    title: text,
    x: { label: text, categories: [text, text, text] },
    y: { label: text },
    series: [
      {
        name: text,
        points: [
          [0, 1],
          [1, 3],
          [2, 2],
        ],
      },
    ],
    ranges: [{ from: 0, to: 1, label: text }],
  };
  const finding = {
    code: text,
    title: text,
    message: text,
    remedies: [text],
    table: { columns: [text, "n"], rows: [[text, 1]] },
    chart,
  };
  const beside = { slices: { [text]: text }, shown: { [`${text}2`]: text } };
  const evaluation = failing({
    name: text,
    assumed: {
      predictions: text,
      baseline: `${text}2`,
      truth: text,
      baseCommit: text,
      columns: { [text]: `${text}2`, id: text },
      positive: text,
      average: text,
      split: text,
      pairing: "id",
      noise: text,
      config: text,
      overrides: { [text]: text },
      threshold: text,
    },
    metrics: { f1: metric(text, 0.9, 0.8, { noInterval: text }), [text]: metric(text, null, null, { reason: text }) },
    classes: [classOf(text, 0.9, 0.1), classOf("b", 0.9, 0.8), classOf("c", 0.9, 0.9)],
    slices: [{ name: text, column: text, value: text, rows: 4, metrics: { f1: change(0.9, 0.5) } }],
    confusion: { labels: [text, `${text}2`], omitted: 0, cells: [cell], grown: [cell, cell] },
    changedRows: [
      { id: text, change: text, truth: text, base: text, head: text, text, classes: [text], ...beside },
      { id: "2", change: "fixed", truth: "a", base: "b", head: "a", slices: { [text]: "other" } },
    ],
    worstRows: [{ id: text, truth: text, head: text, text, loss: 1, ...beside }],
    curves: { ...failing().curves, label: text },
    gates: [
      gate("f1", "fail", 0.9, 0.8, { reason: text, limit: 0.01 }),
      gate("f1", "warn", 0.9, 0.8, { reason: text, class: text, slice: text }),
      { name: text, kind: text, metric: null, status: "fail", reason: text },
      gate(text, text, 0.9, 0.8),
      gate("f1", "fail", 0.9, 0.8, { kind: "reference", reference: text }),
    ],
    findings: [
      ...["warning", "notice", "info"].map((severity) => ({ ...finding, severity })),
      { code: text, severity: "info", message: text, doubt: text },
    ],
    acceptance: { evaluation: text, digest: text, worst: { [text]: 0.5 } },
    accepted: text,
  });
  const half = Math.floor(text.length / 2);
  const marked = [
    [0, half, text],
    [half, text.length, "worse"],
  ];
  const ofAnyTask = {
    ...evaluation,
    task: text,
    confusion: null,
    curves: null,
    findings: [],
    rowsFollow: { metric: text, class: text, slice: text, worse: 2, mixed: 1, better: 0 },
    changedRowsOmitted: 1,
    changedRowTotals: { changes: [[text, text]], classes: [[text, 3]], slices: [[`${text}=${text}`, 3]] },
    changedRows: [
      { ...evaluation.changedRows[0], marks: { text: marked, head: [marked[1]] }, values: { [text]: [1, 0] } },
      { ...evaluation.changedRows[1], base: `a ${text} b ${text}`, head: `a ${text}${text} b` },
    ],
    residuals: { base: null, head: [[1, 2]] },
    outliers: { base: null, head: [{ id: text, predicted: 1, residual: 2 }] },
  };
  return [
    one(evaluation),
    resultOf([evaluation, ofAnyTask, passing({ name: text })], [{ message: text, evaluation: text }]),
  ];
}
