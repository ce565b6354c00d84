// The samples that lm-evaluation-harness writes with `--log_samples`: a line for each document and filter.
import { type Glance, quoteList, type Recognition } from "@predgate/core";
import { allKeys, allPresent, asText, fieldsOf, isScore, type Row } from "./cells.js";
import type { Better } from "./direction.js";
import { type Measure, measureOf, recogniseMeasures, refuse } from "./measures.js";
import { notWrittenBy, type ReadRows, type Table } from "./table.js";

const KIND = "the samples of lm-evaluation-harness";
/** The metrics of CrowS-Pairs, whose task says that lower is better. */
const CROWS_PAIRS = ["pct_stereotype", "likelihood_diff"];
const NOT_A_METRIC = /^(doc|target|arguments|filter|resps|prompt|output$|reason$)/;

/** Older versions do not name the filter. They write all the documents for one, and then for the next. */
function nameFilters(samples: Row[]): string[] {
  const seen = new Map<string, number>();
  const positions = samples.map(({ doc_id }) => {
    const position = (seen.get(asText(doc_id)) ?? 0) + 1;
    seen.set(asText(doc_id), position);
    return position;
  });
  const hasSeveral = seen.size < samples.length;
  return samples.map(({ filter }, row) => asText(filter) || (hasSeveral ? `filter ${positions[row]}` : "none"));
}

export async function tabulateLmEval(read: ReadRows): Promise<Table> {
  const samples = await read(undefined, ["arguments", "resps"]);
  if (samples[0]?.doc_id === undefined) throw notWrittenBy("lm-evaluation-harness", "`doc_id`");
  const filters = nameFilters(samples);
  const rows = samples.map((sample, row) => {
    const responses = [sample.filtered_resps].flat();
    const output = asText(responses.length === 1 ? responses[0] : responses);
    return { ...sample, filter: filters[row], output, reason: `Expected ${asText(sample.target)}` };
  });
  return { rows, findings: [] };
}

/** The run's `results_….json` says of each task's metrics whether higher is better. */
async function readDirections({ beside, open }: Glance): Promise<(name: string) => Better | undefined> {
  const latest = beside
    .filter((path) => /(^|\/)results[^/]*\.json$/.test(path))
    .sort()
    .at(-1);
  const [byTask] = latest ? await (await open(latest)).readRows("higher_is_better") : [];
  return (name) => {
    const answers = new Set(Object.values(byTask ?? {}).map((metrics) => fieldsOf(metrics)[name]));
    if (answers.has(true) === answers.has(false)) return undefined;
    return answers.has(true) ? "higher" : "lower";
  };
}

export async function recogniseLmEval(glance: Glance): Promise<Recognition | undefined> {
  const { columns, readRows } = glance.predictions;
  if (!columns.includes("doc_id") || !columns.includes("filtered_resps")) return undefined;
  const { rows } = await tabulateLmEval(readRows);
  // Older versions do not list the metrics.
  const named = columns.includes("metrics")
    ? [...new Set(rows.flatMap(({ metrics }) => (Array.isArray(metrics) ? metrics.map(String) : [])))]
    : allKeys(rows).filter((name) => !NOT_A_METRIC.test(name));
  const usable = named.filter((name) =>
    allPresent(
      rows.map((row) => row[name]),
      isScore,
    ),
  );
  const pairs = named.filter((name) => !usable.includes(name));
  const reason = `For each document, ${quoteList(pairs)} ${pairs.length === 1 ? "is" : "are"} a pair of values, not a score.`;
  if (usable.length === 0) {
    const advice = "Nothing else is left to gate. Add a metric such as `acc` or `exact_match` to the task.";
    return refuse(KIND, pairs.length > 0 ? `${reason} ${advice}` : advice);
  }
  const directionOf = await readDirections(glance);
  const toMeasure = (name: string): Measure =>
    // For each document, `perplexity` holds the log-likelihood, of which more is better.
    name === "perplexity"
      ? { id: "log_likelihood", column: name, better: "higher" }
      : measureOf(name, { better: directionOf(name) ?? (CROWS_PAIRS.includes(name) ? "lower" : undefined) });
  const hasSeveral = new Set(rows.map(({ filter }) => filter)).size > 1;
  const hasHashes = columns.includes("doc_hash");
  const hashed = hasHashes ? ["doc", "target"] : ["doc_hash", "target_hash"];
  return recogniseMeasures({
    kind: KIND,
    rows,
    id: ["doc_id", "filter"],
    measures: usable.map(toMeasure),
    each: hasSeveral ? "filter" : undefined,
    settings: { harness: "lm-eval", ...(hasSeveral && { slice: "filter" }) },
    // `doc_id` is only a position.
    inputs: hasHashes ? ["doc_hash", "target_hash"] : ["doc", "target"],
    ignored: [...hashed, "filtered_resps", "output", "reason", "metrics", "prompt_hash"],
    choices: [],
    notes: pairs.length > 0 ? [`${reason} That is left out.`] : [],
  });
}
