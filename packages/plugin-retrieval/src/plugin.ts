import type { Plugin, Scorer, TaskDefinition, TaskMetric, TaskRows, TaskSetup } from "@predgate/core";
import { parseJudgements, parseRanking, RELEVANT_NAMES, RETRIEVED_NAMES } from "./cells.js";
import { explainLosses, explainNothingFound, explainUnjudged } from "./explain.js";
import { gatherQueries } from "./files/gather.js";
import {
  averagePrecision,
  findHits,
  hitAt,
  ndcgAt,
  precisionAt,
  type Query,
  recallAt,
  reciprocalRank,
} from "./metrics.js";
import { type Options, readOptions } from "./options.js";
import { numberRanks } from "./ranking.js";
import { ALTERNATIVE_ROLES, secondReadings, splitAlternatives } from "./readings.js";
import { recogniseRetrieval } from "./recognise.js";
import { isJudged, JUDGEMENTS_SHAPE, packJudgements, RANKING_SHAPE, readQuery } from "./rows.js";
import { showQuery } from "./show.js";

/** A metric that is a mean over the judged queries. */
interface QueryMetric {
  id: string;
  title: string;
  gated?: boolean;
  shown?: boolean;
  /** How far down the ranking it looks. */
  k: number;
  score(query: Query): number;
}

const AT_CUTOFF = [
  { id: "ndcg", title: "nDCG", at: ndcgAt, gated: true },
  { id: "recall", title: "Recall", at: recallAt, gated: true },
  { id: "precision", title: "Precision", at: precisionAt, gated: false },
  { id: "hit_rate", title: "Hit rate", at: hitAt, gated: false },
];

const UNCUT: QueryMetric[] = [
  { id: "mrr", title: "MRR", shown: true, k: Infinity, score: reciprocalRank },
  { id: "map", title: "MAP", shown: true, k: Infinity, score: averagePrecision },
];

function listMetrics(cutoffs: number[]): QueryMetric[] {
  const first = cutoffs[0]!;
  const atFirst = AT_CUTOFF.map(({ id, title, at, gated }) => ({
    id,
    title: `${title}@${first}`,
    gated,
    shown: true,
    k: first,
    score: (query: Query) => at(query, first),
  }));
  const atEach = cutoffs.flatMap((k) =>
    AT_CUTOFF.map(({ id, title, at, gated }) => ({
      id: `${id}_at_${k}`,
      title: `${title}@${k}`,
      shown: gated && k !== first,
      k,
      score: (query: Query) => at(query, k),
    })),
  );
  return [...atFirst, ...UNCUT, ...atEach];
}

function toTaskMetric({ score: _score, k: _k, ...metric }: QueryMetric): TaskMetric {
  return { ...metric, better: "higher", fromTotals: ({ sums, rows }) => sums[metric.id]! / rows };
}

function setUp(options: Options): TaskSetup {
  const { cutoffs } = options;
  const metrics = listMetrics(cutoffs);
  const scorer = (rows: TaskRows): Scorer => ({
    score(row, tally) {
      const query = readQuery(rows, row, options);
      for (const { id, score } of metrics) tally.add(id, score(query));
      return query.ideal.length > 0 ? 1 - ndcgAt(query, cutoffs[0]!) : 0;
    },
    leavesOut: (row) => !isJudged(rows, row),
    found: (row) => findHits(readQuery(rows, row, options), cutoffs[0]!).map(({ doc }) => doc),
    show: (row, beside) =>
      showQuery(rows, row, metrics.find(({ id }) => id === beside.metric)?.k ?? cutoffs[0]!, beside, options),
  });
  return {
    sums: metrics.map(({ id }) => id),
    metrics: metrics.map(toTaskMetric),
    scorer,
    explain: ({ base, head, paired }) => [
      ...explainNothingFound(head, options),
      ...(base && paired ? explainLosses(base, head, options) : []),
      ...explainUnjudged(head),
    ],
  };
}

export const RETRIEVAL: TaskDefinition = {
  id: "retrieval",
  options: ["k", "relevant-from", "order", "duplicates"],
  roles: {
    label: {
      of: "test-set",
      names: RELEVANT_NAMES,
      shape: JUDGEMENTS_SHAPE,
      parse: (cell) => packJudgements(parseJudgements(cell)),
    },
    prediction: {
      of: "model",
      names: RETRIEVED_NAMES,
      shape: RANKING_SHAPE,
      ordered: true,
      parse: (cell, settings) => numberRanks(parseRanking(cell, readOptions(settings))),
    },
    ...ALTERNATIVE_ROLES,
    query: {
      of: "context",
      names: ["query", "question", "user_input"],
      shape: "text",
      optional: true,
      parse: (cell) => (typeof cell === "string" ? cell : JSON.stringify(cell)),
    },
  },
  gather: gatherQueries,
  arrange: splitAlternatives,
  secondReadings,
  setUp: (_sides, settings) => setUp(readOptions(settings)),
};

/** The plugin that gives predgate the task `retrieval`. */
export const retrievalPlugin: Plugin = {
  name: "@predgate/plugin-retrieval",
  tasks: [RETRIEVAL],
  recognise: recogniseRetrieval,
};
