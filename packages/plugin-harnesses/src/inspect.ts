// An Inspect log in JSON: a row for each sample and epoch.
import { type Glance, InputError, quote, type Recognition } from "@predgate/core";
import { allKeys, asText, fieldsOf, isNumber, isRecord, type Row, recordsIn } from "./cells.js";
import { type Better, directionOf } from "./direction.js";
import { idOf, type Measure, recogniseMeasures, refuse } from "./measures.js";
import { describeFailures, notWrittenBy, type ReadRows, type Table } from "./table.js";

const KIND = "an Inspect log";
const GRADES = new Map(Object.entries({ C: 1, P: 0.5, I: 0, N: 0 }));
const WORDS = new Map(Object.entries({ true: 1, yes: 1, false: 0, no: 0 }));
/** Inspect's own scorers, which all say how right an answer is. A second one of a kind has a number added. */
const BUILT_IN = /^(includes|match|pattern|answer|choice|exact|f1|math|model_graded_(qa|fact))\d*$/;
const TRANSCRIPT = ["messages", "events", "events_data", "timelines", "attachments", "store"];
const OWN_KEYS = [
  ...[
    "epoch",
    "uuid",
    "output",
    "reason",
    "scores",
    "metadata",
    "sandbox",
    "files",
    "setup",
    "model_usage",
    "role_usage",
  ],
  ...["started_at", "completed_at", "total_time", "working_time", "error", "error_retries", "limit"],
];

/** A score's number, as Inspect's `value_to_float` gives it. */
function toNumber(value: unknown): number | null {
  if (typeof value === "object") return null;
  if (isNumber(value)) return Number(value);
  return GRADES.get(String(value)) ?? WORDS.get(String(value).toLowerCase()) ?? null;
}

/** A scorer's value under its name, or each part of a mapping under a name of its own. */
function spread(name: string, value: unknown): [id: string, value: unknown][] {
  if (!isRecord(value)) return [[idOf(name), value]];
  return Object.entries(value).flatMap(([key, part]) => spread(`${name}_${key}`, part));
}

const listScores = ({ scores }: Row): [id: string, value: unknown][] =>
  Object.entries(fieldsOf(scores)).flatMap(([name, score]) => spread(name, fieldsOf(score).value));

/** How the epochs of a sample become one score. With one epoch, no reducer changes it. */
function listReducers({ epochs, epochs_reducer: named }: Row): string[] {
  const reducers = Number(epochs) > 1 && Array.isArray(named) ? named.map(String) : [];
  return reducers.length > 0 ? reducers : ["mean"];
}

/** Inspect's own result for each sample, by the sample's id. */
function readReduced(reductions: Row[], reducer: string): Map<string, [id: string, value: unknown][]> {
  const own = reductions.filter((reduction) => reduction.reducer === reducer);
  if (own.length === 0) {
    throw new InputError(
      `it reduces its epochs by ${quote(reducer)}, but has no \`reductions\` for that. Did the run finish?`,
    );
  }
  const reduced = new Map<string, [string, unknown][]>();
  for (const { scorer, samples } of own) {
    for (const { sample_id: id, value } of recordsIn(samples))
      reduced.set(asText(id), [...(reduced.get(asText(id)) ?? []), ...spread(String(scorer), value)]);
  }
  return reduced;
}

/** Under the mean an epoch keeps its own score, so that one which erred counts. Under any other it has the sample's. */
async function resultFinder(read: ReadRows, reducers: string[]): Promise<(sample: Row) => Row> {
  const others = reducers.filter((reducer) => reducer !== "mean");
  // Older logs keep them under `results`.
  const reductions =
    others.length > 0 ? [...(await read("reductions")), ...(await read("results.sample_reductions"))] : [];
  const reduced = new Map(others.map((reducer) => [reducer, readReduced(reductions, reducer)]));
  return (sample) => {
    const results = reducers.flatMap((reducer, position) => {
      const scores = reducer === "mean" ? listScores(sample) : (reduced.get(reducer)!.get(asText(sample.id)) ?? []);
      return scores.map(([id, value]) => [position === 0 ? id : idOf(`${id}_${reducer}`), toNumber(value)]);
    });
    return Object.fromEntries(results);
  };
}

/** A message's `id` is new on each run. */
function readInput(input: unknown): string {
  return Array.isArray(input)
    ? asText(recordsIn(input).map(({ role, content }) => ({ role, content })))
    : asText(input);
}

function readOutput({ completion, choices }: Row): string {
  return asText(completion ?? fieldsOf(recordsIn(choices)[0]?.message).content);
}

export async function tabulateInspect(read: ReadRows): Promise<Table> {
  const samples = await read("samples", TRANSCRIPT);
  if (samples[0]?.epoch === undefined) throw notWrittenBy("Inspect", "`samples`");
  const [config = {}] = await read("eval.config");
  const reducers = listReducers(config);
  const findResults = await resultFinder(read, reducers);
  const numbered = samples.map((sample) => listScores(sample).filter(([, value]) => toNumber(value) !== null));
  const scoreCount = new Set(numbered.flat().map(([id]) => id)).size;
  const results = samples.map(findResults);
  const blanks = Object.fromEntries(allKeys(results).map((id) => [id, null]));
  const errorOf = ({ error }: Row): string => asText(fieldsOf(error).message);
  const rows = samples.map((sample, row) => ({
    ...sample,
    input: readInput(sample.input),
    output: readOutput(fieldsOf(sample.output)),
    reason: errorOf(sample) || asText(fieldsOf(Object.values(fieldsOf(sample.scores))[0]).explanation),
    // The best of more epochs is an easier test.
    reducer: reducers.map((reducer) => (reducer === "mean" ? reducer : `${reducer} of ${config.epochs}`)).join(", "),
    results: { ...blanks, ...results[row] },
  }));
  const unscored = samples.filter((_, row) => numbered[row]!.length < Math.max(1, scoreCount));
  const failures = unscored.map((sample) => ({ id: asText(sample.id), error: errorOf(sample) }));
  const effect =
    "Inspect leaves such a row out. Here it counts as its measure's `missing` says, which `init` sets to wrong.";
  return { rows, findings: describeFailures(failures, "erred or went ungraded", effect) };
}

/** Inspect's grades mean correct and incorrect, whatever the scorer is called. */
function findDirection(id: string, rows: Row[]): Better {
  const [source = id] = allKeys(rows.map((row) => Object.fromEntries(listScores(row))))
    .filter((name) => id === name || id.startsWith(`${name}_`))
    .sort((a, b) => b.length - a.length);
  const isGraded = rows.some((row) =>
    listScores(row).some(([name, value]) => name === source && GRADES.has(String(value))),
  );
  return isGraded || BUILT_IN.test(source) ? "higher" : directionOf(source);
}

export async function recogniseInspect({ predictions }: Glance): Promise<Recognition | undefined> {
  const { opening, readRows } = predictions;
  if (!/"eval"\s*:\s*\{/.test(opening) || (await readRows("samples"))[0]?.epoch === undefined) return undefined;
  const { rows } = await tabulateInspect(readRows);
  const results = rows.map((row) => fieldsOf(row.results));
  const ids = allKeys(results).filter((id) => results.some((result) => result[id] !== null));
  if (ids.length === 0)
    return refuse(KIND, "No sample has a score that is a number or a grade. Run `inspect score` on it.");
  const scores = ids.map((id): Measure => {
    const better = findDirection(id, rows);
    // Where 0 may be the best score, a row with none must not count as 0.
    return { id, column: `results.${id}`, better, missing: better === "higher" ? 0 : "skip" };
  });
  const time: Measure = { id: "total_time", column: "total_time", better: "lower", missing: 0 };
  return recogniseMeasures({
    kind: KIND,
    rows,
    id: ["id"],
    measures: rows.some((row) => isNumber(row.total_time)) ? [...scores, time] : scores,
    settings: { harness: "inspect" },
    // By default, an id is only a position.
    inputs: ["input", "target", "choices", "reducer"],
    ignored: OWN_KEYS,
    choices: [],
  });
}
