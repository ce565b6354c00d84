// One side for each retraining, from several files or from the runs of one.

import { type Column, type EvaluationOptions, type Ids, InputError, plural, quote, type Side } from "@predgate/core";
import { groupRows, judgeSides, mapValues, take, takeColumn, takeIds } from "@predgate/core/internal";
import type { ReadSide } from "../readings/side.js";
import type { Source } from "../sides.js";
import { load, loadAlone } from "../versions/load.js";
import type { Run } from "../versions/rules.js";

const FEWEST_SEEDS = 3;

/** Some rows of every column within a value. A column, ids and a typed array each have an entry for every row. */
function takeRows(value: unknown, rows: Int32Array): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (ArrayBuffer.isView(value)) return take(value as Float64Array, rows);
  if (Array.isArray(value)) return value.map((item) => takeRows(item, rows));
  if (typeof (value as Column).type === "string") return takeColumn(value as Column, rows);
  if (ArrayBuffer.isView((value as Ids).offsets)) return takeIds(value as Ids, rows);
  return mapValues(value as Record<string, unknown>, (inner) => takeRows(inner, rows));
}

function splitRuns(side: ReadSide): ReadSide[] {
  const { runs, findings: _, columns: __, ...file } = side.predictions;
  if (!runs) return [side];
  return groupRows(runs).flatMap((rows, run) => {
    if (rows.length === 0) return [];
    const source = `${file.source} (run ${runs.values[run]})`;
    const predictions = { ...(takeRows(file, rows) as object), source, length: rows.length };
    return { predictions, threshold: (side as Side).threshold } as ReadSide;
  });
}

function fillBlanks(column: Column): Column {
  if (column.type === "lists") return { ...column, items: fillBlanks(column.items) };
  return column.type === "numbers" ? { ...column, values: column.values.map((value) => value || 0) } : column;
}

/** Which rows a judge skips differs between seeds, and is no difference in the test set. */
function withoutBlanks<Seed extends ReadSide>(seed: Seed): Seed {
  return {
    ...seed,
    predictions: { ...seed.predictions, measures: mapValues(seed.predictions.measures ?? {}, fillBlanks) },
  };
}

/** Seeds on different rows would add the test sets' differences to the tolerance, and a copy would shrink it. */
async function checkSeeds([first, ...others]: ReadSide[], options: EvaluationOptions): Promise<string[]> {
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
  seeds: ReadSide[];
  options: EvaluationOptions;
  /** The seeds whose predictions are those of the first. */
  copies: string[];
}

export async function readSeeds([first, ...others]: Source[], run: Run): Promise<Seeds> {
  const seeds: ReadSide[] = [];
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
