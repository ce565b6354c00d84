// A team's repository over a quarter, as plain data: its models, the PRs that it merges, and the files that these give.

/** A model misses this many of every 25 positive rows, so one more miss costs 0.04 of recall on any window of rows. */
const PERIOD = 25;
export const FIRST_MISSES = 5;

function predictions({ misses, first, prediction, cost }) {
  const rows = Array.from({ length: 200 }, (_, at) => {
    const row = first + at;
    const label = 1 - (row % 2);
    return [`r${row}`, label, Number(label === 1 && (row / 2) % PERIOD >= misses), 10 + (row % 5)];
  });
  return `${[["id", "label", prediction, cost], ...rows].join("\n")}\n`;
}

export function startQuarter(setUp) {
  const model = { misses: FIRST_MISSES, first: 0, prediction: "prediction", cost: "cost", file: "p.csv" };
  return { ...setUp, model, opening: model, pinned: model, other: model, earlier: FIRST_MISSES, notes: 0 };
}

const withModel = (state, changes) => ({ ...state, model: { ...state.model, ...changes } });
const retrain = (step) => (state) => ({
  ...withModel(state, { misses: Math.min(20, Math.max(1, state.model.misses + step)) }),
  earlier: state.model.misses,
});

/** Each kind of PR, as a change to the state. */
export const PULL_REQUESTS = {
  docs: (state) => state,
  "a small drop": retrain(1),
  "another small drop": retrain(1),
  "a large drop": retrain(3),
  "a gain": retrain(-2),
  "a revert": (state) => retrain(state.earlier - state.model.misses)(state),
  "rolling rows": (state) => withModel(state, { first: state.model.first + 100 }),
  "a renamed prediction": (state) => withModel(state, { prediction: `guess${state.notes}` }),
  "a renamed measure": (state) => withModel(state, { cost: `cost${state.notes}` }),
  "a moved file": (state) => withModel(state, { file: `p${state.notes}.csv` }),
  "a raised baseline": (state) => ({ ...state, pinned: { ...state.model, misses: 1 } }),
  "the other model": (state) => ({ ...state, other: { ...state.other, misses: 1 + (state.other.misses % 3) } }),
};

/** The files of a PR with `state`, on top of `main`. With a fetched baseline, CI makes both sides in `ci/`. */
export function writeQuarter(state, main = state) {
  const { model, reference, baseline, tolerance, several } = state;
  const folder = baseline === "fetched" ? "ci/" : "";
  const settings = {
    predictions: folder + model.file,
    "prediction-column": model.prediction,
    measures: { spend: { column: model.cost, better: "lower" } },
    tolerance,
    "max-dropped": "60%",
    reference: { tag: "v1", file: "ref.csv" }[reference],
    baseline: { tracked: "prod.csv", fetched: "ci/base.csv" }[baseline],
  };
  const evaluations = { model: settings, ...(several && { other: { predictions: "other.csv" } }) };
  return {
    ".gitignore": "ci/\n",
    "README.md": String(state.notes),
    "predgate.yml": JSON.stringify({ evaluations }),
    [folder + main.model.file]: null,
    [folder + model.file]: predictions(model),
    ...(several && { "other.csv": predictions(state.other) }),
    ...(reference === "file" && { "ref.csv": predictions(state.opening) }),
    ...(baseline === "tracked" && { "prod.csv": predictions(state.pinned) }),
    ...(baseline === "fetched" && { "ci/base.csv": predictions(main.model) }),
  };
}
