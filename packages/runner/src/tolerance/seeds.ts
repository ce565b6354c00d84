// One side for each retraining, from several files or from the runs of one.
import { type Categories, type Column, type EvaluationOptions, InputError, plural, quote } from "@predgate/core";
import { groupRows, judgeSides, take, takeColumn, takeIds } from "@predgate/core/internal";
import type { AnySide, Source } from "../sides.js";
import { load, loadAlone } from "../versions/load.js";
import type { Run } from "../versions/rules.js";

const FEWEST_SEEDS = 3;

function takeEach<T>(columns: Record<string, T> | undefined, pick: (column: T) => T): Record<string, T> | undefined {
  return columns && Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, pick(column)]));
}

/** Some rows of a side, as a side of their own. */
function takeRows(side: AnySide, rows: Int32Array, source: string): AnySide {
  const file = side.predictions;
  const categories = (column: Categories): Categories => ({ ...column, codes: take(column.codes, rows) });
  const column = (whole: Column): Column => takeColumn(whole, rows);
  const common = {
    source,
    length: rows.length,
    runs: undefined,
    ids: file.ids && takeIds(file.ids, rows),
    guessedIds: file.guessedIds && takeIds(file.guessedIds, rows),
    weights: file.weights && take(file.weights, rows),
    counts: file.counts && take(file.counts, rows),
    groups: file.groups && categories(file.groups),
    splits: file.splits && categories(file.splits),
    slices: takeEach(file.slices, categories),
    measures: takeEach(file.measures, column),
  };
  if (file.kind === "task") {
    const missing = file.missing && take(file.missing, rows);
    return { predictions: { ...file, ...common, cells: takeEach(file.cells, column)!, missing } };
  }
  if (file.kind === "values")
    return {
      predictions: { ...file, ...common, truth: take(file.truth, rows), predicted: take(file.predicted, rows) },
    };
  const scores = file.scores && {
    ...file.scores,
    columns: file.scores.columns.map(({ label, values }) => ({ label, values: take(values, rows) })),
  };
  const predicted = file.predicted && take(file.predicted, rows);
  return {
    predictions: { ...file, ...common, truth: take(file.truth, rows), predicted, scores },
    threshold: "threshold" in side ? side.threshold : undefined,
  };
}

function splitRuns(side: AnySide): AnySide[] {
  const { runs, source } = side.predictions;
  if (!runs) return [side];
  return groupRows(runs).flatMap((rows, run) =>
    rows.length === 0 ? [] : takeRows(side, rows, `${source} (run ${runs.values[run]})`),
  );
}

function fillBlanks(column: Column): Column {
  if (column.type === "lists") return { ...column, items: fillBlanks(column.items) };
  return column.type === "numbers" ? { ...column, values: column.values.map((value) => value || 0) } : column;
}

/** Which rows a judge skips differs between seeds, and is no difference in the test set. */
function withoutBlanks<Seed extends AnySide>(seed: Seed): Seed {
  return { ...seed, predictions: { ...seed.predictions, measures: takeEach(seed.predictions.measures, fillBlanks) } };
}

/** Seeds on different rows would add the test sets' differences to the tolerance, and a copy would shrink it. */
async function checkSeeds([first, ...others]: AnySide[], options: EvaluationOptions): Promise<string[]> {
  const plugins = options.plugins?.map((plugin) => ({ ...plugin, diagnose: undefined }));
  const strict = {
    ...options,
    plugins,
    noise: "none",
    maxDropped: 0,
    maxRelabelled: 0,
    damage: "off",
    explore: false,
    show: [],
  } satisfies EvaluationOptions;
  const copies: string[] = [];
  for (const seed of others) {
    const { evaluation } = await judgeSides(first!, seed, strict);
    const { source: file, length } = seed.predictions;
    const isCounted = seed.predictions.counts !== undefined;
    const failed = evaluation.gates.some(({ kind, status }) => kind === "test-set" && status === "fail");
    if (failed || (!isCounted && length !== first!.predictions.length)) {
      const problem = `${quote(file)} does not hold the same test set as ${quote(first!.predictions.source)}`;
      throw new InputError(
        `${problem}. Give retrainings that differ only in their seed, with the same rows and truth.`,
      );
    }
    if (evaluation.unchanged) copies.push(file);
  }
  return copies;
}

export interface Seeds {
  seeds: AnySide[];
  options: EvaluationOptions;
  /** The seeds whose predictions are those of the first. */
  copies: string[];
}

export async function readSeeds([first, ...others]: Source[], run: Run): Promise<Seeds> {
  const seeds: AnySide[] = [];
  const reading = first && (await loadAlone(first, run));
  if (reading) seeds.push(...splitRuns(reading.side));
  for (const source of others) seeds.push(...splitRuns((await load(source, reading!.rules, reading)).side));
  if (!reading || seeds.length < FEWEST_SEEDS) {
    throw new InputError(
      `A tolerance needs at least ${FEWEST_SEEDS} retrainings, and these files hold ${plural(seeds.length, "run")}. ` +
        "Name a file for each seed, or set `run-column` for one file that holds them all.",
    );
  }
  const { options } = reading.rules;
  return { seeds, options, copies: await checkSeeds(seeds.map(withoutBlanks), options) };
}
