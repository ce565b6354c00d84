// A team's test set and models. A model's output for a row depends only on the two, so rows can come and go.
import { seededRandom } from "@predgate/core";
import { randomNormal } from "d3-random";

export interface World {
  name: string;
  labels: string[];
  /** Each label's share of the rows. */
  shares: number[];
  rows: number;
  /** How far a good model's margin lies on the right side, in units of the rows' spread. */
  skill: number;
}

export const WORLDS: World[] = [
  { name: "Binary, 25% positive", labels: ["0", "1"], shares: [0.75, 0.25], rows: 2000, skill: 1.4 },
  {
    name: "Eight classes, two rare",
    labels: ["billing", "login", "shipping", "refund", "account", "bug", "legal", "press"],
    shares: [0.28, 0.2, 0.16, 0.13, 0.1, 0.09, 0.025, 0.015],
    rows: 2000,
    skill: 1.6,
  },
];

const COUNTRIES = { US: 0.5, DE: 0.2, IN: 0.14, JP: 0.08, BR: 0.08 };
const PLATFORMS = { web: 0.5, ios: 0.3, android: 0.2 };
/** The share of labels that are wrong until a PR mends them. */
const MISLABELLED = 0.02;
/** How much a retraining moves each row's margin. About 5% of the rows flip between two equally good models. */
const OWN_NOISE = 0.4;
/** How much a seed moves the skill on all rows, and on each class. */
const SEED_LUCK = { overall: 0.02, byClass: 0.04 };

export interface Row {
  id: number;
  /** The class that it is of, the one that it is labelled as, and the one that models take it for. */
  real: number;
  label: number;
  lookalike: number;
  difficulty: number;
  country: string;
  platform: string;
  age: number;
}

export interface Model {
  seed: number;
  skill: number;
  /** A bug: the skill that the model lacks on a row. */
  lacks?(row: Row): number;
}

const normalFrom = (seed: number): (() => number) => randomNormal.source(seededRandom(seed))();

function pick(shares: number[], draw: number): number {
  let left = draw;
  return shares.findIndex((share, index) => {
    left -= share;
    return left < 0 || index === shares.length - 1;
  });
}

/** An endless supply of a team's rows. */
export function rowSource({ shares }: World, seed: number): () => Row {
  const random = seededRandom(seed);
  const normal = randomNormal.source(random)();
  const oneOf = (table: Record<string, number>): string => Object.keys(table)[pick(Object.values(table), random())]!;
  const otherThan = (label: number): number => pick(shares.with(label, 0), random() * (1 - shares[label]!));
  let id = 0;
  return () => {
    const real = pick(shares, random());
    return {
      id: id++,
      real,
      label: random() < MISLABELLED ? otherThan(real) : real,
      lookalike: otherThan(real),
      // A rare class is the harder one, as it is for real models.
      difficulty: normal() - 0.3 * Math.log(shares[real]! * shares.length),
      country: oneOf(COUNTRIES),
      platform: oneOf(PLATFORMS),
      age: Math.round(40 + 12 * normal()),
    };
  };
}

/** Gives each class's probability for a row. */
export function train({ labels }: World, { seed, skill, lacks }: Model): (row: Row) => number[] {
  const normal = normalFrom(seed);
  const quality = skill + SEED_LUCK.overall * normal();
  const favour = labels.map(() => SEED_LUCK.byClass * normal());
  const noise: number[] = [];
  return (row) => {
    while (noise.length <= row.id) noise.push(OWN_NOISE * normal());
    const margin = quality + favour[row.real]! - row.difficulty + noise[row.id]! - (lacks?.(row) ?? 0);
    const odds = labels.map((_, label) =>
      Math.exp(label === row.real ? margin : label === row.lookalike ? -margin : -4),
    );
    const sum = odds.reduce((total, each) => total + each);
    return odds.map((each) => each / sum);
  };
}

/** What a file holds that is new on each run, or that the model was trained on. */
export interface Export {
  /** Numbers the run, which gives its id and its timestamps. */
  run: number;
  /** The version of the feature `spend`. */
  features: number;
}

export function writePredictions(world: World, rows: Row[], model: Model, { run, features }: Export): string {
  const { labels } = world;
  const predict = train(world, model);
  const scored = labels.length === 2 ? ["score"] : labels.map((label) => `prob_${label}`);
  const runId = `5f0c1a52-7d3e-4b6a-9c41-${String(run).padStart(12, "0")}`;
  const lines = rows.map((row, index) => {
    const odds = predict(row);
    const predicted = labels[odds.indexOf(Math.max(...odds))];
    const scores = odds.slice(-scored.length).map((each) => each.toFixed(5));
    const spend = (Math.abs(Math.sin(row.id + 1)) * (100 + 10 * features)).toFixed(2);
    const time = new Date(Date.UTC(2025, 0, 1 + run) + 40 * index).toISOString();
    return [
      `r${row.id}`,
      labels[row.label],
      predicted,
      ...scores,
      row.country,
      row.platform,
      row.age,
      spend,
      runId,
      time,
    ];
  });
  const header = ["id", "label", "prediction", ...scored, "country", "platform", "age", "spend", "run_id", "scored_at"];
  return `${[header, ...lines].map((cells) => cells.join(",")).join("\n")}\n`;
}
