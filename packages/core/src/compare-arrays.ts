// A comparison of plain values in memory, for a gate inside a test.
import { checkLength, checkProbabilities, lengthOf, numberColumn, weightColumn } from "./arrays/checks.js";
import { packLabels, packScores, type Scores } from "./arrays/samples.js";
import { pack, readRows } from "./arrays/tasks.js";
import { compare } from "./compare.js";
import type { EvaluationOptions } from "./describe.js";
import { InputError, messageOf } from "./error.js";
import type { Evaluation } from "./result.js";
import { findRepeatedId, type Ids, idAt } from "./rows/ids.js";
import type { Categories } from "./rows/predictions.js";
import type { Label } from "./rows/sample.js";
import type { AnySide } from "./rows/side.js";
import { findDefinition } from "./tasks/bind.js";
import { quote, quoteList } from "./wording.js";

/** Each list has a value for each row, in the same order. */
export interface ComparedArrays {
  truth: ArrayLike<unknown>;
  /** What the base predicted, and what the new model does. */
  base: ArrayLike<unknown>;
  head: ArrayLike<unknown>;
  /** They name the rows in the evaluation. */
  ids?: ArrayLike<string | number>;
  weights?: ArrayLike<number>;
  groups?: ArrayLike<Label>;
  slices?: Record<string, ArrayLike<Label>>;
}

const MEASURING = ["name", "task", "taskOptions", "plugins", "positive", "average", "beta"] as const;
const GATING = ["gates", "tolerance", "noise", "damage", "accept"] as const;

export interface ArrayOptions extends Pick<EvaluationOptions, (typeof MEASURING | typeof GATING)[number]> {
  /** With this, a classifier's `base` and `head` are probabilities, not labels. */
  threshold?: number;
  logits?: boolean;
}

const LISTS = ["truth", "base", "head", "ids", "weights", "groups", "slices"];

/** No schema stands before these, and a slip such as `gate` for `gates` would pass every model. */
function refuseUnknown(given: object, known: string[]): void {
  const key = Object.keys(given).find((each) => !known.includes(each));
  if (key !== undefined) throw new InputError(`${quote(key)} is none of ${quoteList(known, 20)}.`);
}

function readIds(given: ArrayLike<string | number>, length: number): Ids {
  checkLength("ids", given, length);
  const ids = pack(Array.from(given), "text") as Ids;
  const [, row] = findRepeatedId(ids) ?? [];
  if (row !== undefined) throw new InputError(`\`ids\` repeats ${quote(idAt(ids, row))} at index ${row}.`);
  return ids;
}

function describeRows({ truth, ids, weights, groups, slices = {} }: ComparedArrays) {
  const length = lengthOf("truth", truth);
  function readCategories(name: string, values: ArrayLike<Label>) {
    checkLength(name, values, length);
    return pack(Array.from(values), "category") as Categories;
  }
  return {
    length,
    ids: ids && readIds(ids, length),
    weights: weightColumn(weights, length),
    groups: groups && readCategories("groups", groups),
    slices: Object.fromEntries(Object.entries(slices).map(([name, values]) => [name, readCategories(name, values)])),
  };
}

type Reader = (truth: ArrayLike<unknown>, output: ArrayLike<unknown>, options: ArrayOptions) => object;

const readValues: Reader = (truth, output) => ({
  kind: "values",
  truth: numberColumn("truth", truth, truth.length),
  predicted: numberColumn("predicted", output, truth.length),
});

const readClasses: Reader = (truth, output, options) => {
  if (options.threshold !== undefined) {
    const file = packScores(truth as Label[], output as Scores, options);
    if (!options.logits) checkProbabilities(file.scores!.columns.map(({ values }) => values));
    return file;
  }
  if (Array.from(output).some((value) => typeof value === "number" && !Number.isInteger(value))) {
    throw new InputError('Fractions are no labels. Pass `threshold` for probabilities, or `task: "regression"`.');
  }
  return packLabels(truth as Label[], output as Label[], options);
};

const readCells: Reader = (label, prediction, options) => {
  const { definition } = findDefinition(options.task!, options);
  const { threshold = definition.threshold, taskOptions = {}, average, beta } = options;
  const { columns } = readRows(definition, { label, prediction }, { options: taskOptions, threshold, average, beta });
  return { kind: "task", task: definition.id, cells: columns };
};

const BUILT_IN = new Map(Object.entries({ binary: readClasses, multiclass: readClasses, regression: readValues }));

/**
 * Compares two models on plain arrays: `await compareArrays({ truth, base, head }, { task: "fields", plugins })`.
 * With no `task`, the values are labels. Bad input throws an `InputError` that names the index.
 */
export async function compareArrays(arrays: ComparedArrays, options: ArrayOptions = {}): Promise<Evaluation> {
  refuseUnknown(arrays, LISTS);
  refuseUnknown(options, [...MEASURING, ...GATING, "threshold", "logits"]);
  const common = describeRows(arrays);
  const readOutputs = options.task === undefined ? readClasses : (BUILT_IN.get(options.task) ?? readCells);
  const [base, head] = (["base", "head"] as const).map((source) => {
    checkLength(source, arrays[source], common.length);
    try {
      const predictions = { ...readOutputs(arrays.truth, arrays[source], options), ...common, source };
      return { predictions, threshold: options.threshold } as AnySide;
    } catch (error) {
      throw new InputError(`Reading ${quote(source)} beside \`truth\`: ${messageOf(error)}`);
    }
  });
  return compare(base!, head!, options);
}
