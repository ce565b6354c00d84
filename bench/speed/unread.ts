// Times the comparison of 30 columns that nothing measures, on a million rows.
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "@predgate/core";
import { FOLDER } from "./files.js";
import { describeTiming, PREDGATE, type Timing, timeInTurns } from "./process.js";

const ROWS = 1_000_000;
const BLOCK = 10_000;
const COLUMNS = 30;
const FILES = ["base", "same", "changed", "late"] as const;

/** Each PR has a better model and new timestamps. One also changes a feature, and one does so only in the last rows. */
function writeFiles(folder: string): void {
  const random = seededRandom(1);
  const drawCell = (column: number): string =>
    [`v${Math.floor(random() * 20)}`, String(Math.floor(random() * 1000)), random().toFixed(4)][column % 3]!;
  const features = Array.from({ length: COLUMNS - 1 }, (_, column) => `c${column}`);
  mkdirSync(folder, { recursive: true });
  for (const name of FILES) writeFileSync(join(folder, `${name}.csv`), `id,at,${features},label,prediction\n`);
  for (let first = 0; first < ROWS; first += BLOCK) {
    const blocks = { base: "", same: "", changed: "", late: "" };
    for (let row = first; row < first + BLOCK; row++) {
      const cells = features.map((_, column) => drawCell(column));
      const [label, luck] = [Number(random() < 0.3), random()];
      const outcome = (errors: number): string => `${label},${luck < errors ? 1 - label : label}\n`;
      blocks.base += `${row},2026-01-01T10:00:00Z,${cells},${outcome(0.1)}`;
      blocks.same += `${row},2026-02-01T10:00:00Z,${cells},${outcome(0.08)}`;
      blocks.changed += `${row},2026-02-01T10:00:00Z,${cells.with(1, "0")},${outcome(0.08)}`;
    }
    blocks.late = first + BLOCK < ROWS ? blocks.same : blocks.changed;
    for (const name of FILES) appendFileSync(join(folder, `${name}.csv`), blocks[name]);
  }
}

/** Prints what comparing the columns adds to a comparison of the same files that ignores them. */
export function timeUnread(rounds: number): void {
  const folder = join(FOLDER, "unread");
  writeFiles(folder);
  const compare = (head: string, ...flags: string[]): string[] =>
    [PREDGATE, "compare", "base.csv", `${head}.csv`, "--explore", "false", "--format", "json", flags].flat();
  const commands = [compare("same", "--ignore-column", "*"), compare("same"), compare("changed"), compare("late")];
  const [ignored, same, changed, late] = timeInTurns(commands, rounds, folder) as [Timing, Timing, Timing, Timing];
  const named = [ignored, same, changed, late].map(({ stdout }) => stdout.includes("unread-change"));
  if (named.join() !== "false,false,true,true") throw new Error("The columns were not compared as asked.");
  const added = (own: Timing, time: "seconds" | "cpuSeconds"): string =>
    `${Math.round(100 * (own[time] / ignored[time] - 1))}%`;
  console.log(`A million rows with ${COLUMNS} unread columns, ignored: ${describeTiming(ignored)}`);
  for (const [what, own] of [
    ["new timestamps", same],
    ["a changed feature too", changed],
    ["a feature that changes only in the last rows", late],
  ] as const) {
    console.log(
      `With ${what}: ${describeTiming(own)}, which adds ${added(own, "seconds")} (${added(own, "cpuSeconds")})`,
    );
  }
}
