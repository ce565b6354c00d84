// Builds a team's repository, set up as the manual recommends, and opens a quarter's pull requests on it.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { seededRandom } from "@predgate/core";
import { suggestTolerances } from "@predgate/runner";
import { type Export, type Model, type Row, rowSource, train, type World, writePredictions } from "./world.js";

export const PREDICTIONS = "eval/predictions.csv";
const SEEDS = 10;
const CONFIG = `predictions: ${PREDICTIONS}
slice: country
reference: v1
max-dropped: 10%
max-relabelled: 2%
`;

interface State extends Export {
  rows: Row[];
  model: Model;
}

interface Tools {
  world: World;
  random(): number;
  newRow(): Row;
}

interface Kind {
  name: string;
  isBug?: boolean;
  /** How many a quarter has. */
  count: number;
  /** `null` for a PR that leaves the predictions alone. */
  change(state: State, tools: Tools): Partial<State> | null;
}

const retrained = ({ model }: State, { random }: Tools, more: Partial<Model> = {}): Partial<State> => ({
  model: { ...model, seed: Math.floor(random() * 2 ** 31), ...more },
});

const bug = (name: string, lacks: (row: Row, world: World) => number): Kind => ({
  name,
  isBug: true,
  count: 1,
  change: (state, tools) => retrained(state, tools, { lacks: (row) => lacks(row, tools.world) }),
});

function dropWrongRows({ rows, model }: State, { world }: Tools): Partial<State> {
  const predict = train(world, model);
  const wrong = rows.filter((row) => predict(row)[row.label]! < 0.5).slice(0, 0.04 * rows.length);
  return { rows: rows.filter((row) => !wrong.includes(row)) };
}

export const KINDS: Kind[] = [
  { name: "A new seed", count: 10, change: retrained },
  {
    name: "A better model",
    count: 2,
    change: (state, tools) => retrained(state, tools, { skill: state.model.skill + 0.06 }),
  },
  {
    name: "A feature is recomputed",
    count: 2,
    change: (state, tools) => ({ ...retrained(state, tools), features: state.features + 1 }),
  },
  {
    name: "Labels are mended",
    count: 2,
    change: ({ rows }, { random }) => ({
      rows: rows.map((row) => (random() < 0.4 ? { ...row, label: row.real } : row)),
    }),
  },
  {
    name: "5% of the rows roll",
    count: 3,
    change: ({ rows }, { newRow }) => ({
      rows: [...rows.slice(rows.length / 20), ...Array.from({ length: rows.length / 20 }, newRow)],
    }),
  },
  { name: "The same model is run again", count: 2, change: () => ({}) },
  { name: "Docs", count: 4, change: () => null },
  bug("Worse on all rows", () => 0.2),
  bug("A declared slice breaks", ({ country }) => (country === "BR" ? 1 : 0)),
  bug("An undeclared segment breaks", ({ platform }) => (platform === "android" ? 0.8 : 0)),
  bug("The rarest class breaks", ({ real }, { labels }) =>
    real < labels.length - 1 ? 0 : labels.length > 2 ? 2 : 0.4,
  ),
  { name: "The wrong rows are dropped", isBug: true, count: 1, change: dropWrongRows },
];

export interface PullRequest {
  kind: string;
  isBug: boolean;
  /** Makes it main's newest commit, and gives that commit. Without this call, the PR is closed. */
  merge(): string;
}

/**
 * Makes a repository in the empty `folder`, with the tag `v1` on main's first commit. Each PR that it yields is checked
 * out, on a branch from main. A bug that is merged stays in the later models.
 */
export async function* openQuarter(folder: string, world: World, seed: number): AsyncGenerator<PullRequest> {
  const identity = [
    "-c",
    "user.name=simulation",
    "-c",
    "user.email=simulation@example.invalid",
    "-c",
    "commit.gpgsign=false",
  ];
  const git = (...args: string[]): string =>
    execFileSync("git", [...identity, ...args], { cwd: folder, encoding: "utf8", stdio: "pipe" }).trim();
  const write = (name: string, text: string): void => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  };
  const commit = (message: string): void => {
    git("add", "--all");
    git("commit", "--quiet", "--message", message);
  };
  const save = (name: string, state: State): void =>
    write(name, writePredictions(world, state.rows, state.model, state));

  const tools = { world, random: seededRandom(-seed), newRow: rowSource(world, seed) };
  const rows = Array.from({ length: world.rows }, tools.newRow);
  const start: State = { rows, model: { seed: 0, skill: world.skill }, run: 0, features: 0 };
  const seeds = Array.from({ length: SEEDS }, (_, index) => `seeds/${index}.csv`);
  for (const name of seeds) save(name, { ...start, ...retrained(start, tools) });
  write("predgate.yml", CONFIG);
  await suggestTolerances(seeds, { directory: folder, write: true });
  rmSync(join(folder, "seeds"), { recursive: true });
  let main = { ...start, ...retrained(start, tools) };
  save(PREDICTIONS, main);
  git("init", "--quiet", "--initial-branch=main");
  commit("Gate the model");
  git("tag", "v1");

  const order = KINDS.flatMap((kind) => Array.from({ length: kind.count }, () => ({ kind, place: tools.random() })));
  for (const [index, { kind }] of order.sort((a, b) => a.place - b.place).entries()) {
    git("checkout", "--quiet", "-B", "pr", "main");
    const change = kind.change(main, tools);
    const proposed = { ...main, ...change, ...(change && { run: index + 1 }) };
    if (change) save(PREDICTIONS, proposed);
    else write("README.md", `Revision ${index + 1}\n`);
    commit(`${kind.name} (#${index + 1})`);
    const merge = (): string => {
      main = proposed;
      git("branch", "--force", "main", "pr");
      return git("rev-parse", "main");
    };
    yield { kind: kind.name, isBug: kind.isBug ?? false, merge };
  }
  git("checkout", "--quiet", "main");
}
