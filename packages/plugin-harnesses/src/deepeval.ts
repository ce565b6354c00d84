// A DeepEval test run: a row for each test case, with a list of its metrics.
import type { Glance, Recognition } from "@predgate/core";
import { allKeys, asText, fieldsOf, isNumber, type Row, recordsIn } from "./cells.js";
import { type Better, directionOf } from "./direction.js";
import { allowBlanks, idOf, type Measure, recogniseMeasures, refuse } from "./measures.js";
import { abridge, describeFailures, notWrittenBy, numberNamesakes, type ReadRows, type Table } from "./table.js";

const KIND = "a DeepEval test run";
const QUESTION = ["expectedOutput", "expectedTools", "expectedOutcome", "context"];
const OWN_KEYS = [
  ...[
    "name",
    "order",
    "input",
    "scenario",
    "output",
    "reason",
    "actualOutput",
    "retrievalContext",
    "toolsCalled",
    "turns",
  ],
  ...["metricsData", "runDuration", "evaluationCost", "tokenCost", "completionTime", "trace"],
];

/** `.deepeval/.latest_test_run.json` wraps the run in `testRunData`, and a results folder's files do not. */
async function readCases(read: ReadRows): Promise<Row[]> {
  const cases: Row[][] = [];
  for (const list of ["testCases", "conversationalTestCases"])
    cases.push(await read(`testRunData.${list}`), await read(list));
  const all = cases.flat();
  return all.some(({ metricsData }) => Array.isArray(metricsData)) ? all : [];
}

/** A test case's metrics by id. One that it uses twice is numbered. */
function listMetrics({ metricsData }: Row): [id: string, metric: Row][] {
  const number = numberNamesakes();
  return recordsIn(metricsData).map((metric, position) => [
    idOf(number(asText(metric.name), String(position))),
    metric,
  ]);
}

const isUnscored = ([, { score, error }]: [string, Row]): boolean => Boolean(error) || !isNumber(score);

/** DeepEval fails a test case whose judge erred. Unless another metric failed it too, that says nothing of the model. */
function findSuccess(testCase: Row): unknown {
  const metrics = listMetrics(testCase);
  const hasFailed = metrics.some((metric) => !isUnscored(metric) && metric[1].success === false);
  return metrics.some(isUnscored) && !hasFailed ? null : testCase.success;
}

export async function tabulateDeepEval(read: ReadRows): Promise<Table> {
  const cases = await readCases(read);
  if (cases.length === 0) throw notWrittenBy("DeepEval", "`testCases` with `metricsData`");
  const blanks = Object.fromEntries(cases.flatMap(listMetrics).map(([id]) => [id, null]));
  const number = numberNamesakes();
  const rows = cases.map((testCase) => {
    const metrics = listMetrics(testCase);
    const expected = Object.fromEntries(QUESTION.map((key) => [key, testCase[key] ?? undefined]));
    const thresholds = Object.fromEntries(metrics.map(([id, { threshold }]) => [id, threshold]));
    const input = asText(testCase.input || testCase.scenario || testCase.name);
    const question = asText({ input, ...expected, thresholds });
    const [, worst] = metrics.find(([, { success }]) => success === false) ?? metrics[0] ?? [];
    return {
      ...testCase,
      // By default a `name` is only a position.
      test: number(abridge(input), question),
      success: findSuccess(testCase),
      thresholds: asText(thresholds),
      scores: { ...blanks, ...Object.fromEntries(metrics.map(([id, { score }]) => [id, score ?? null])) },
      output: asText(testCase.actualOutput),
      reason: asText(worst?.error ?? worst?.reason),
    };
  });
  const failures = rows.flatMap((row) => {
    const [, failed] = listMetrics(row).find(isUnscored) ?? [];
    return failed ? { id: row.test, error: asText(failed.error) } : [];
  });
  return { rows, findings: describeFailures(failures, "could not be scored", "Each counts as dropped.") };
}

/** A threshold is a floor or a ceiling, and any score that is not on it shows which. */
function findDirection(id: string, rows: Row[]): Better {
  const metrics = rows.flatMap(listMetrics).flatMap(([name, metric]) => (name === id ? [metric] : []));
  const telling = metrics.filter(
    ({ score, threshold, success }) =>
      isNumber(score) && isNumber(threshold) && score !== threshold && typeof success === "boolean",
  );
  const isFloor = new Set(
    telling.map(({ score, threshold, success }) => Number(score) > Number(threshold) === success),
  );
  if (isFloor.size !== 1) return directionOf(id);
  return isFloor.has(true) ? "higher" : "lower";
}

export async function recogniseDeepEval({ predictions }: Glance): Promise<Recognition | undefined> {
  const { opening, readRows } = predictions;
  if (!/"(testRunData|testCases)"\s*:/.test(opening) || (await readCases(readRows)).length === 0) return undefined;
  const { rows } = await tabulateDeepEval(readRows);
  const scores = rows.map((row) => fieldsOf(row.scores));
  const ids = allKeys(scores).filter((id) => scores.some((score) => isNumber(score[id])));
  if (ids.length === 0) return refuse(KIND, "No metric has a score. Run it again.");
  const measures = ids.map(
    (id): Measure => ({ id, column: `scores.${id}`, better: findDirection(id, rows), missing: "skip" }),
  );
  return recogniseMeasures({
    kind: KIND,
    rows,
    id: ["test"],
    measures: [...measures, { id: "pass_rate", column: "success", better: "higher", missing: "skip" }],
    settings: { harness: "deepeval", ...allowBlanks(rows) },
    inputs: [...QUESTION, "thresholds"],
    ignored: OWN_KEYS,
    choices: [],
  });
}
