// How often `costliest` names the one bug that a quarter merged: `npm run simulate:history [-- QUARTERS]`.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { seededRandom } from "@predgate/core";
import { traceHistory } from "@predgate/history";
import { type Commit, writeRepository } from "../examples/history/repository.js";
import { KINDS, PREDICTIONS } from "./quarter/repository.js";
import { rowSource, WORLDS, type World, writePredictions } from "./quarter/world.js";

type Kind = (typeof KINDS)[number];

/** For each bug, at each strength, in each world. */
const QUARTERS = Number(process.argv[2] ?? 25);
/** The quarter's own bugs are made to hide under the average, where a lucky seed can move F1 as much. */
const STRENGTHS = [1, 2];
/** Dropping rows makes no model worse, so no paired change can show it. */
const BUGS = KINDS.filter(({ isBug, name }) => isBug && name !== "The wrong rows are dropped");

/** The quarter's harmless pull requests and one bug, all merged, in a random order. */
function mergeQuarter(world: World, bug: Kind, strength: number, seed: number): Commit[] {
  const tools = { world, random: seededRandom(-seed), newRow: rowSource(world, seed) };
  const rows = Array.from({ length: world.rows }, tools.newRow);
  let state: Parameters<Kind["change"]>[0] = { rows, model: { seed, skill: world.skill }, run: 0, features: 0 };
  const save = (subject: string): Commit => ({
    subject,
    files: { [PREDICTIONS]: writePredictions(world, state.rows, state.model, state) },
  });
  const commits = [save("Gate the model")];
  const merged = KINDS.filter((kind) => !kind.isBug || kind === bug).flatMap((kind) =>
    Array.from({ length: kind.count }, () => ({ kind, place: tools.random() })),
  );
  for (const { kind } of merged.sort((a, b) => a.place - b.place)) {
    const change = kind.change(state, tools);
    if (!change) continue;
    state = { ...state, ...change, run: commits.length };
    const { lacks } = state.model;
    if (kind === bug) state.model = { ...state.model, lacks: (row) => strength * lacks!(row) };
    commits.push(save(kind.name));
  }
  return commits;
}

async function runQuarter(commits: Commit[], bug: string): Promise<{ isNamed: boolean; drop: number }> {
  const directory = mkdtempSync(join(tmpdir(), "predgate-quarter-"));
  try {
    writeRepository(directory, commits);
    const { evaluations } = await traceHistory({ directory, overrides: { predictions: PREDICTIONS } });
    const { steps, costliest, metric } = evaluations[0]!;
    const planted = steps.findIndex(({ subject }) => subject === bug);
    return { isNamed: costliest === planted, drop: -steps[planted]!.metrics[metric]!.delta! };
  } finally {
    rmSync(directory, { recursive: true });
  }
}

let seed = 0;
for (const strength of STRENGTHS) {
  let total = 0;
  for (const world of WORLDS) {
    for (const bug of BUGS) {
      const runs = [];
      while (runs.length < QUARTERS) runs.push(await runQuarter(mergeQuarter(world, bug, strength, ++seed), bug.name));
      const named = runs.filter(({ isNamed }) => isNamed).length;
      const points = (100 * runs.reduce((sum, { drop }) => sum + drop, 0)) / QUARTERS;
      total += named;
      console.log(`${world.name}. ${bug.name}, ${points.toFixed(1)} points of F1: named in ${named} of ${QUARTERS}`);
    }
  }
  console.log(`At strength ${strength}: named in ${total} of ${QUARTERS * WORLDS.length * BUGS.length} quarters\n`);
}
