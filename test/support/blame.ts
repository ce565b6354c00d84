import { expect } from "vitest";

const METRICS_TRIED = 4;

const drop = ({ better, delta }) => (better === "higher" ? -delta : delta);
const idsWhere = ({ metrics }, test) => Object.keys(metrics).filter((id) => test(metrics[id]));

/**
 * Gates some metrics one at a time, with the worse of two sides as the PR. Undoing the rows listed as worse must then
 * mend that metric. `run(sides, config)` gives the evaluation of one side or two, whose rows' ids are their positions.
 */
export async function expectRowsToBlame(run, good, mixed) {
  const first = await run([good, mixed]);
  const moved = idsWhere(first, ({ delta, neutral }) => !neutral && Math.abs(delta) > 1e-9).filter(
    (id) => !/_(micro|weighted)$/.test(id),
  );
  const chosen = moved.filter((_, index) => index % Math.ceil(moved.length / METRICS_TRIED) === 0);
  expect(chosen.length).toBeGreaterThan(0);
  for (const metric of chosen) {
    const [base, pr] = drop(first.metrics[metric]) > 0 ? [good, mixed] : [mixed, good];
    const others = first.gates.filter((gate) => gate.kind === "regression" && gate.metric !== metric);
    const gates = [{ metric }, ...others.map((gate) => ({ metric: gate.metric, level: "off" }))];
    const failed = await run([base, pr], { gates });
    expect([metric, failed.rowsFollow.metric]).toEqual([metric, metric]);
    const worse = failed.changedRows.filter(({ change }) => change === "broken" || change === "worse");
    const undone = pr.map((each, id) => (worse.some((row) => row.id === String(id)) ? base[id] : each));
    const mended = await run([undone]);
    const gain = (mended.metrics[metric].head - failed.metrics[metric].head) * Math.sign(-failed.metrics[metric].delta);
    expect([metric, gain > 0]).toEqual([metric, true]);
  }
}
