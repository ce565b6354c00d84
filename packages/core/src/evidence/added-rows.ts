import type { Finding } from "../finding.js";
import { expandRule } from "../gates/expand.js";
import type { Gauge } from "../measure/gauge.js";
import { makeScope, measureChange, type Scope } from "../measure/scope.js";
import { areHardRows } from "../noise/breakage.js";
import { FEW_UNITS } from "../noise/units.js";
import type { Pairing } from "../pairing/pair.js";
import { type Rows, rowCount, takeRows } from "../rows/rows.js";
import { formatCount, formatNumber, plural, quote } from "../wording.js";
import { asClause, type Drop, findClearDrops, isLarge, measureDrop } from "./clear-drops.js";

const CHECK_NEW_ROWS =
  "Check the new rows' truth. If it is right, the model is weak on such rows: train on some like them";

/** F1 and precision also move with the mix of classes, so new labelled rows must be wrong more often, in all or in a class. */
function areMissedMoreOften(scope: Scope): boolean {
  const [accuracy, recall] = ["accuracy", "recall"].map((id) => scope.task.gauges.find((gauge) => gauge.id === id));
  if (!scope.task.hasSingleLabels || !accuracy || !recall) return true;
  return [{ gauge: accuracy }, { gauge: recall, class: "*" }].some(
    (rule) => findClearDrops(expandRule(rule, scope, scope)).length > 0,
  );
}

/** The metrics with a clear gap in some run of the PR. The luck of the rows decides that, not the spread of runs. */
function findGaps(added: Rows[], gauges: Gauge[], { task, head }: Scope): Gauge[] {
  const spots = added.flatMap((rows, run) => {
    const scope = makeScope(task, { base: [head[run]!], head: [rows], paired: false });
    const judged = gauges.filter(({ countsClasses }) => !countsClasses || areMissedMoreOften(scope));
    return judged.map((gauge) => ({ scope, target: { gauge } }));
  });
  return findClearDrops(spots).map(({ spot }) => spot.target.gauge);
}

/** The PR's metrics on rows that the base has none for. They withhold the tick when clearly worse than on the others. */
function describeNewRows(
  runs: Rows[],
  gauges: Gauge[],
  compared: Scope,
  title: string,
  lack: string,
  areHard = false,
): Finding {
  const [shared, added] = [compared.head[0]!, runs[0]!];
  const scope = makeScope(compared.task, { base: compared.head, head: runs, paired: false });
  const metrics = Object.fromEntries(gauges.map((gauge) => [gauge.id, measureChange(scope, { gauge }).head]));
  const gated = gauges.filter(({ gated }) => gated);
  // One or two rows are often far from the average by luck.
  const gaps = areHard || rowCount(added) >= FEW_UNITS ? findGaps(runs, gated, compared) : [];
  const onAverage = gaps.map((gauge) => measureDrop({ scope, target: { gauge } }));
  const worst = onAverage.find(isLarge);
  const figures = gated
    .filter(({ id }) => metrics[id] !== null)
    .map(({ id, title }) => `${title} ${formatNumber(metrics[id]!)}`);
  const sentences = [`The base has no ${lack}, so only \`min\` and \`max\` gates cover them until the merge.`];
  if (figures.length > 0) sentences.push(`On them the PR has ${figures.join(" and ")}.`);
  const describeGap = ({ spot, change }: Drop): string => {
    const [onNew, onOthers] = [change.head!, change.base!].map((value) => formatNumber(value));
    return asClause(spot, `is ${onNew} on ${formatCount(rowCount(added))} new rows and ${onOthers} on the others`);
  };
  return {
    code: "rows-added",
    severity: worst ? "warning" : "notice",
    title,
    ...(worst && { doubt: describeGap(worst), remedies: [CHECK_NEW_ROWS] }),
    message: sentences.join(" "),
    data: { added: added.length, shared: shared.length, metrics },
  };
}

/** Finding `rows-added`: for the rows that the PR adds, and for each measure on the rows that only the PR scores. */
export function describeAddedRows({ differences, whole, newlyScored }: Pairing, compared: Scope): Finding[] {
  const { gauges } = compared.task;
  const findings = [...(newlyScored ?? [])].map(([id, runs]) => {
    const own = gauges.filter((gauge) => gauge.id === id);
    const title = `The PR scores ${plural(runs[0]!.length, "more row")}`;
    return describeNewRows(runs, own, compared, title, `${quote(id)} for these rows`);
  });
  if (!differences || differences.added.length === 0 || differences.kept.length === 0) return findings;
  const added = whole.head.map((run) => takeRows(run, differences.added));
  const applying = gauges.filter((gauge) => gauge.applies(added[0]!));
  const title = `The PR adds ${plural(differences.added.length, "row")}`;
  const areHard =
    added[0]!.length < FEW_UNITS && areHardRows(whole.head[0]!, differences.added, compared.task.loss(whole.head[0]!));
  return [describeNewRows(added, applying, compared, title, "predictions for new rows", areHard), ...findings];
}
