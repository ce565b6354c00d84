// How often `costliest` names the one bug that a quarter merged: `npm run simulate:history [-- QUARTERS]`.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { traceHistory } from "@predgate/history";
import { KINDS, openQuarter } from "./quarter/repository.js";
import { WORLDS, type World } from "./quarter/world.js";

/** For each bug in each world. */
const QUARTERS = Number(process.argv[2] ?? 10);
/** Dropping rows makes no model worse, so no paired change can show it. */
const BUGS = KINDS.filter(({ isBug, name }) => isBug && name !== "The wrong rows are dropped");

/** Whether the paired changes name the bug, and whether the plain values do. */
async function runQuarter(world: World, bug: string, seed: number): Promise<boolean[]> {
  const folder = mkdtempSync(join(tmpdir(), "predgate-quarter-"));
  try {
    let planted = "";
    for await (const { kind, isBug, merge } of openQuarter(folder, world, seed)) {
      if (kind === bug) planted = merge();
      else if (!isBug) merge();
    }
    const { steps, costliest, metric } = (await traceHistory({ directory: folder })).evaluations[0]!;
    const drops = steps.map(({ values }, at) => (steps[at - 1]?.values[metric] ?? 0) - values[metric]!);
    return [costliest ?? -1, drops.indexOf(Math.max(...drops))].map((at) => steps[at]?.commit === planted);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const totals = [0, 0];
let seed = 0;
for (const world of WORLDS) {
  for (const { name } of BUGS) {
    const runs: boolean[][] = [];
    while (runs.length < QUARTERS) runs.push(await runQuarter(world, name, ++seed));
    const named = totals.map((_, way) => runs.filter((run) => run[way]).length);
    for (const [way, count] of named.entries()) totals[way]! += count;
    console.log(`${world.name}. ${name}: named in ${named[0]} of ${QUARTERS}, and by plain values in ${named[1]}`);
  }
}
console.log(`In all: named in ${totals[0]} of ${seed} quarters, and by plain values in ${totals[1]}`);
