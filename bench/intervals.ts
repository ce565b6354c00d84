// Coverage and false alarms beyond single labels: `npm run simulate:intervals [-- TRIALS [NAME]]`.
import { compare, formatCount } from "@predgate/core";
import { metricGatesOnly } from "@predgate/core/internal";
import { DETECTION_POPULATIONS } from "./gates/detection.js";
import { POPULATIONS, type Population } from "./gates/other-tasks.js";
import { OUTPUT_POPULATIONS } from "./gates/output-tasks.js";
import { line, percent } from "./gates/table.js";

const TRIALS = Number(process.argv[2] ?? 1000);

function judge({ metric, options, draw }: Population, size: number, seed: number, damage: number, noise?: "rows") {
  const gates = metricGatesOnly(...draw(size, seed, damage), { ...options, noise, gates: [{ metric }] });
  return gates.find(({ gate }) => gate.name === metric)!.gate;
}

console.log(`${formatCount(TRIALS)} trials a row. Coverage is of the trials that have an interval.\n`);
line(["Data", "Metric", "Size", "Has an interval", "Coverage", "False alarms", "Catches"]);
line(["---", "---", ...new Array(5).fill("--:")]);
for (const population of [...POPULATIONS, ...OUTPUT_POPULATIONS, ...DETECTION_POPULATIONS].filter(({ name }) =>
  name.includes(process.argv[3] ?? ""),
)) {
  const { name, metric, sizes, whole, options, draw } = population;
  const { base, head } = judge(population, whole, 0, 1);
  const truth = head! - base!;
  for (const size of sizes) {
    let [given, covered, alarms, catches] = [0, 0, 0, 0];
    for (let seed = 1; seed <= TRIALS; seed++) {
      const { metrics, gates } = await compare(...draw(size, seed, 1), {
        ...options,
        noise: "rows",
        gates: [{ metric }],
      });
      const { interval } = metrics[metric]!;
      given += Number(interval !== null);
      covered += Number(interval !== null && interval[0] <= truth && truth <= interval[1]);
      catches += Number(gates.some((gate) => gate.name === metric && gate.status === "fail"));
      alarms += Number(judge(population, size, seed, 0, "rows").status === "fail");
    }
    const shares = [percent(given, TRIALS), percent(covered, given), percent(alarms, TRIALS), percent(catches, TRIALS)];
    line([name, `\`${metric}\``, formatCount(size), ...shares]);
  }
}
