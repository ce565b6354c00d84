// Times the tasks whose output is text or JSON, each beside the tool that its field uses.
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { formatCount } from "@predgate/core";
import { FOLDER } from "../speed/files.js";
import { checkAgreement, describeTiming, PREDGATE, PYTHON, type Timing, timeInTurns } from "../speed/process.js";
import { type Draw, drawCalls, drawInvoices, drawTranscripts, drawTranslations } from "./outputs/draw.js";

interface Case {
  task: string;
  draw: Draw;
  rows: number;
  peer: string;
  script: string;
}

const CASES: Case[] = [
  { task: "transcripts", draw: drawTranscripts, rows: 100_000, peer: "jiwer, no intervals", script: "with_jiwer.py" },
  {
    task: "translations",
    draw: drawTranslations,
    rows: 10_000,
    peer: "sacreBLEU's paired bootstrap",
    script: "with_sacrebleu.py",
  },
  { task: "fields", draw: drawInvoices, rows: 50_000, peer: "Python and SciPy, no intervals", script: "with_scipy.py" },
  { task: "tool-calls", draw: drawCalls, rows: 100_000, peer: "Python, no intervals", script: "with_counters.py" },
];

/** Two seeded files of JSON Lines. They are kept between runs. */
function makeFiles({ task, draw }: Case, rows: number): string[] {
  const folder = join(FOLDER, `${task}-${rows}`);
  const sides = ["base", "head"] as const;
  if (!existsSync(folder)) {
    const drawn = draw(rows, rows, 1);
    mkdirSync(`${folder}.part`, { recursive: true });
    for (const side of sides) {
      const lines = drawn[side].map((output, id) => JSON.stringify({ id, expected: drawn.truth[id], output }));
      writeFileSync(join(`${folder}.part`, `${side}.jsonl`), lines.join("\n"));
    }
    renameSync(`${folder}.part`, folder);
  }
  return sides.map((side) => join(folder, `${side}.jsonl`));
}

/** Prints a Markdown table of median wall time (CPU time) and peak memory. */
export function timeOutputTasks(rounds = 3): void {
  console.log("| Task | Rows a side | predgate | Against a tenth of the rows | Peer | Its time | Speed against it |");
  console.log("|---|--:|--:|--:|---|--:|--:|");
  for (const each of CASES) {
    const { task, rows, peer, script } = each;
    const compare = (size: number) => [
      ...PREDGATE,
      "compare",
      ...makeFiles(each, size),
      "--task",
      task,
      "--format",
      "json",
    ];
    const commands = [
      compare(rows),
      compare(rows / 10),
      [PYTHON, "-B", join(import.meta.dirname, "outputs", script), ...makeFiles(each, rows)],
    ];
    const [own, tenth, other] = timeInTurns(commands, rounds) as [Timing, Timing, Timing];
    checkAgreement(own, other);
    const times = (a: Timing, b: Timing): string => `${(a.seconds / b.seconds).toFixed(1)}×`;
    const cells = [
      `\`${task}\``,
      formatCount(rows),
      describeTiming(own),
      times(own, tenth),
      peer,
      describeTiming(other),
      times(other, own),
    ];
    console.log(`| ${cells.join(" | ")} |`);
  }
}
