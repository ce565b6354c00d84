// Wraps a third party's task, so that a fault in it is an error under the plugin's name and never a wrong number.
import {
  type Finding,
  type InputError,
  isInputError,
  messageOf,
  quote,
  type Scorer,
  type TaskDefinition,
  type TaskMetric,
  type TaskRole,
  type TaskSetup,
  type WeightedMetric,
} from "@predgate/core";
import { type Attempt, checkFindings, checkShape, guardMembers, pluginError, refuseAsync } from "./faults.js";
import { hideError, hideFinding, hideWords } from "./private.js";
import {
  readingsSchema,
  scorerSchema,
  setupSchema,
  shownSchema,
  tasksSchema,
  weightedMetricSchema,
} from "./task-shapes.js";

function guardScorer(scorer: Scorer, attempt: Attempt): Scorer {
  const score: Scorer["score"] = (row, tally) =>
    attempt("score", () => {
      const loss = refuseAsync(scorer.score(row, tally), "score");
      if (Number.isFinite(loss)) return loss;
      throw new Error(`the loss that score returns must be a finite number, but is ${String(loss)}`);
    });
  const show: Scorer["show"] = (...given) =>
    attempt("show", () => checkShape(shownSchema, scorer.show!(...given), "What `show` returns"));
  return { ...guardMembers(scorer, attempt), score, ...(scorer.show && { show }) };
}

function guardWeighted(made: WeightedMetric, rows: number, attempt: Attempt): WeightedMetric {
  const influence = (weights: Float64Array | null, label?: number): ArrayLike<number> => {
    const values = made.influence!(weights, label);
    if (values?.length === rows) return values;
    throw new Error(`influence must return one number for each of the ${rows} rows`);
  };
  const holders = (label?: number): Int32Array | null => {
    const positions = made.holders!(label);
    if (!positions || positions.every((at) => at >= 0 && at < rows)) return positions && Int32Array.from(positions);
    throw new Error(`holders must return positions among the ${rows} rows`);
  };
  return {
    ...guardMembers(made, attempt),

    ...(made.influence && { influence: (weights, label) => attempt("influence", () => influence(weights, label)) }),
    ...(made.holders && { holders: (label) => attempt("holders", () => holders(label)) }),
  };
}

function guardMetric(metric: TaskMetric, attemptInTask: Attempt): TaskMetric {
  const attempt: Attempt = (_, work) => attemptInTask(metric.id, work);
  const guarded = guardMembers(metric, attempt);
  if (!("fromRows" in guarded)) return guarded;
  const fromRows: typeof guarded.fromRows = (rows, picked) => {
    const made = guarded.fromRows(rows, picked);
    attempt("fromRows", () => checkShape(weightedMetricSchema, made, "What `fromRows` returns"));
    return guardWeighted(made, picked.length, attempt);
  };
  return { ...guarded, fromRows };
}

function guardSetup(setup: TaskSetup, attempt: Attempt): TaskSetup {
  return {
    ...guardMembers(setup, attempt),
    metrics: setup.metrics.map((metric) => guardMetric(metric, attempt)),
    scorer(rows) {
      const scorer = attempt("scorer", () => checkShape(scorerSchema, setup.scorer(rows), "What `scorer` returns"));
      return guardScorer(scorer, attempt);
    },
    ...(setup.explain && {
      explain: (sides) =>
        attempt("explain", () => checkFindings(refuseAsync(setup.explain!(sides), "explain"), "explain")),
    }),
  };
}

/** A plain `Error` from `parse` describes the cell, and the reader gives it the line. Any other is the plugin's slip. */
function guardRole(role: TaskRole, plugin: string, isPrivate: boolean): TaskRole {
  const parse: TaskRole["parse"] = (cell, settings) => {
    try {
      const parsed = refuseAsync(role.parse!(cell, settings), "parse");
      if (parsed === undefined) throw new TypeError("parse must return the cell");
      return parsed;
    } catch (error) {
      if (isPrivate) throw hideError(plugin, "parse", error);
      if (isInputError(error) || (error as Error | null)?.name === "Error") throw error;
      throw new Error(`plugin ${quote(plugin)} failed in \`parse\`: ${quote(messageOf(error), 400)}.`);
    }
  };
  return role.parse ? { ...role, parse } : role;
}

function guardTask(task: TaskDefinition, plugin: string, isPrivate: boolean): TaskDefinition {
  // An error that names a file came from the task's `errorAt`, and is about that file.
  const blame = (what: string, error: unknown): InputError => {
    if (isPrivate) return hideError(plugin, what, error);
    return isInputError(error) && error.file !== undefined ? error : pluginError(plugin, error, `in ${quote(what)}`);
  };
  const attempt: Attempt = (what, work) => {
    try {
      const returned = refuseAsync(work(), what);
      return isPrivate ? hideWords(what, returned) : returned;
    } catch (error) {
      throw blame(what, error);
    }
  };
  const gather: TaskDefinition["gather"] = async (files) => {
    const note = (finding: Finding): void => {
      const [checked] = checkFindings([finding], "gather");
      files.note(isPrivate ? hideFinding(checked!) : checked!);
    };
    try {
      return await task.gather!({ ...files, note });
    } catch (error) {
      throw blame("gather", error);
    }
  };
  return {
    ...guardMembers(task, attempt),
    roles: Object.fromEntries(
      Object.entries(task.roles).map(([name, role]) => [name, guardRole(role, plugin, isPrivate)]),
    ),
    ...(task.gather && { gather }),
    secondReadings: (...given) =>
      attempt("secondReadings", () =>
        checkShape(readingsSchema, task.secondReadings?.(...given) ?? [], "What `secondReadings` returns"),
      ),
    setUp(sides, settings) {
      const setup = attempt("setUp", () =>
        checkShape(setupSchema, task.setUp(sides, settings), "What `setUp` returns"),
      );
      return guardSetup(setup, attempt);
    },
  };
}

export function guardTasks(tasks: TaskDefinition[], plugin: string, isPrivate: boolean): TaskDefinition[] {
  try {
    checkShape(tasksSchema, { tasks }, "Its `tasks`");
  } catch (error) {
    throw pluginError(plugin, error, "to load");
  }
  return tasks.map((task) => guardTask(task, plugin, isPrivate));
}
