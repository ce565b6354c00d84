// What a history costs beside one comparison, and what commits that touch no model add.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { formatCount } from "@predgate/core";
import type { History } from "@predgate/history";
import { randomLcg } from "d3-random";
import { type Commit, writeRepository } from "../../examples/history/repository.js";
import { describeTiming, PREDGATE, timeInTurns } from "./process.js";

const CONFIG = { "predgate.yml": "predictions: p.csv\n" };

/** A binary model with scores. Each version is a retraining, and has 1% of new rows. */
function version(rows: number, index: number): string {
  const random = randomLcg(index + 1);
  const lines = Array.from({ length: rows }, (_, position) => {
    const row = position + (index * rows) / 100;
    const label = Number(row % 3 === 0);
    const score = 0.3 * label + 0.6 * (((row * 7919) % 1000) / 1000) + 0.1 * random();
    return `row-${row},${label},${Number(score >= 0.5)},${score.toFixed(4)}\n`;
  });
  return `id,label,prediction,score\n${lines.join("")}`;
}

const versions = (count: number, rows: number): Commit[] =>
  Array.from({ length: count }, (_, index) => ({ files: { ...CONFIG, "p.csv": version(rows, index) } }));

const edits = (count: number): Commit[] =>
  Array.from({ length: count }, (_, index) => ({
    files: { [`src/${index % 20}/${index % 500}.py`]: `x = ${index}\n` },
  }));

function timeIn(folder: string, commits: Commit[], rounds: number) {
  mkdirSync(folder);
  writeRepository(folder, commits);
  const [timing] = timeInTurns([[...PREDGATE, "history", "--format", "json"]], rounds, folder);
  const { steps } = (JSON.parse(timing!.stdout) as History).evaluations[0]!;
  const expected = commits.filter(({ files }) => "p.csv" in files).length;
  const measured = steps.filter(({ metrics }) => metrics.f1?.interval).length;
  if (measured !== expected - 1) throw new Error(`${measured} of ${expected - 1} changes have an interval.`);
  return timing!;
}

export function timeHistory(rounds: number): void {
  const folder = mkdtempSync(join(tmpdir(), "predgate-bench-"));
  try {
    for (const index of [0, 1]) writeFileSync(join(folder, `${index}.csv`), version(10_000, index));
    const [one] = timeInTurns([[...PREDGATE, "compare", "0.csv", "1.csv", "--format", "json"]], 2 * rounds - 1, folder);
    const many = timeIn(join(folder, "many"), versions(100, 10_000), rounds);
    const times = (field: "seconds" | "cpuSeconds") => (many[field] / one![field]).toFixed(1);
    console.log(`One comparison of 10,000 rows: ${describeTiming(one!)}`);
    console.log(
      `History of 100 versions: ${describeTiming(many)}, or ${times("seconds")} (${times("cpuSeconds")}) comparisons`,
    );

    const [first, ...later] = versions(5, 10_000);
    const few = timeIn(join(folder, "few"), [first!, ...later], rounds);
    const busy = timeIn(join(folder, "busy"), [first!, ...edits(5000), ...later], rounds);
    console.log(`5 versions: ${describeTiming(few)}. With 5,000 commits that touch no model: ${describeTiming(busy)}`);

    // Memory that grew with the versions would show that their rows are held.
    const rows = 200_000;
    for (const count of [8, 24]) {
      const timing = timeIn(join(folder, `large-${count}`), versions(count, rows), 1);
      console.log(`${count} versions of ${formatCount(rows)} rows: ${describeTiming(timing)}`);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
