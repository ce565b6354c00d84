import type { Finding } from "../finding.js";
import { countRows } from "../gates/decide.js";
import { nameSpot, type Spot } from "../gates/expand.js";
import { describeMove, describeSpot } from "../gates/explain.js";
import type { Judged } from "../gates/metric-gates.js";
import { appliesToEither } from "../gates/resolve.js";
import type { Rules, Tolerance } from "../gates/rules.js";
import type { Gauge } from "../measure/gauge.js";
import { measureChange, type Scope } from "../measure/scope.js";
import type { Gate } from "../result.js";
import { plural, quote } from "../wording.js";
import { asClause, type Drop, findClearDrops, measureDrop } from "./clear-drops.js";
import { damageGate, findDamage, findMainGates, listJudgedParts } from "./damage.js";
import { listParts, type Part } from "./parts.js";

/** Fewer rows can never be told from noise, so they are not looked at. */
const FEWEST_ROWS = 6;
const MOST_LISTED = 20;

function isTradedForF1({ scope, target }: Spot): boolean {
  const f1 = scope.task.gauges.find(({ id }) => id === "f1");
  return (
    target.gauge.id === "precision" &&
    f1 !== undefined &&
    (measureChange(scope, { ...target, gauge: f1 }).delta ?? -1) >= 0
  );
}

function gateLine({ target, class: label, slice }: Spot): string {
  const keys = Object.entries({ class: label, slice }).filter(([, value]) => value !== undefined);
  const parts = keys.map(([key, value]) => `, ${key}: ${JSON.stringify(value)}`);
  return `{ metric: ${target.gauge.id}${parts.join("")} }`;
}

function settleDrop(spot: Spot | Part): string {
  if ("isSplit" in spot) return `To gate those rows, add an evaluation with ${quote(spot.slice!.replace("=", ": "))}`;
  return `To fail on such a drop, add ${quote(gateLine(spot))} to \`gates\`. To allow it, give that gate a \`tolerance\``;
}

function ungatedFinding(found: (Pick<Drop, "spot" | "change"> & { event: string })[]): Finding[] {
  const [first, ...others] = found;
  if (!first) return [];
  const sentences = found.slice(0, 3).map(({ spot, event }) => `${describeSpot(spot)} ${event}.`);
  if (found.length > 3) sentences.push(`${plural(found.length - 3, "more is", "more are")} clearly worse.`);
  const drops = found
    .slice(0, MOST_LISTED)
    .map(({ spot, change: { base, head } }) => ({ name: nameSpot(spot), base, head }));
  return [
    {
      code: "ungated-drop",
      severity: "warning",
      title: "Worse where no gate looks",
      doubt: asClause(first.spot, first.event),
      message: sentences.join(" "),
      remedies: [settleDrop(first.spot)],
      data: { drops, count: others.length + 1 },
      ...(found.length > 3 && {
        table: {
          columns: ["Metric", "Base", "PR"],
          rows: drops.map(({ name, base, head }) => [quote(name), base, head]),
        },
      }),
    },
  ];
}

/** The parts of the report on what the gates do not cover. */
export interface Ungated {
  /** Gate `damage`, where there is a part for it to judge. */
  gates: Gate[];
  findings: Finding[];
  /** The first drop that no gate covers, for the listed rows to follow where it makes the headline. */
  doubted?: Spot;
}

/** Searches the shown metrics and their parts for what is clearly worse or lost, though no gate covers it. */
export function findUngatedDrops(
  { compared: scope, whole }: Record<"compared" | "whole", Scope>,
  heldOut: Map<string, Scope>,
  judged: Judged[],
  rules: Rules,
): Ungated {
  const named = new Set(judged.map(({ rule }) => rule.gauge));
  const main = scope.task.gauges.filter(
    (gauge) => (gauge.shown || gauge.gated || named.has(gauge)) && !gauge.neutral && appliesToEither(gauge, scope),
  );
  const overall = judged.filter(({ gate }) => gate.name === gate.metric);
  const hasFailed = overall.some(({ gate }) => gate.status === "fail");
  const forDamage = findMainGates(judged)
    .filter(({ gate }) => gate.status !== "fail" && rules.damage !== "off")
    .map(({ rule }) => rule.gauge);
  // A model that fails a gate on all its rows is worse in much else too. The tables name those parts, but not the splits.
  const partsOf = new Map(
    main.map((gauge) => {
      const parts = listParts(gauge, scope, heldOut);
      return [gauge, hasFailed && !forDamage.includes(gauge) ? parts.filter(({ isSplit }) => isSplit) : parts];
    }),
  );
  const covered = new Set(judged.filter(({ gate }) => gate.status !== "skipped").map(({ gate }) => gate.name));
  const isOpen = (spot: Spot): boolean => countRows(spot) >= FEWEST_ROWS && !covered.has(nameSpot(spot));
  const wholes = main
    .filter(({ partOf }) => !partOf)
    .map((gauge): Spot => ({ scope, target: { gauge } }))
    .filter(isOpen);
  const parts = [...partsOf.values()].flat().filter(isOpen);
  const toleranceOf = ({ id, partOf = id }: Gauge): Tolerance => {
    const rule = overall.find(({ gate }) => gate.name === partOf)?.rule;
    return rule?.kind === "regression" ? rule.tolerance : (rules.tolerance ?? 0);
  };
  const drops = findClearDrops([...wholes, ...parts], toleranceOf).filter(({ spot }) => !isTradedForF1(spot));

  const judgedParts = forDamage.flatMap((gauge) =>
    listJudgedParts(gauge, partsOf.get(gauge) ?? [], scope, whole, rules),
  );
  const inParts = drops.filter((drop): drop is Drop<Part> => "family" in drop.spot);
  const damaged = findDamage(inParts, new Set(judgedParts.filter(isOpen)));
  const placeOf = ({ spot }: Drop): string =>
    JSON.stringify([spot.class, spot.slice, spot.target.gauge.partOf && nameSpot(spot)]);
  const told = new Set(damaged.map(placeOf));
  const lost = wholes.map(measureDrop).filter(({ change }) => change.base !== null && change.head === null);
  const found = [
    ...lost.map((drop) => ({ ...drop, event: `can no longer be measured: ${drop.change.reason}` })),
    ...[...drops.filter(({ spot }) => !("family" in spot)), ...inParts]
      .filter((drop) => !told.has(placeOf(drop)))
      .map((drop) => ({ ...drop, event: describeMove(drop.spot, drop.change) })),
  ];
  const findings = ungatedFinding(found);
  const isAside = lost.length === 0 && (hasFailed || (damaged.length > 0 && rules.damage !== "warn"));
  const severity = inParts.some(({ spot }) => spot.isSplit) ? "notice" : "info";
  return {
    gates: judgedParts.length > 0 ? [damageGate(damaged, rules)] : [],
    doubted: isAside ? undefined : found[0]?.spot,
    findings: isAside ? findings.map(({ doubt: _, ...finding }) => ({ ...finding, severity })) : findings,
  };
}
