// The parts of a test set: its classes, its declared slices, the splits that are not gated, and a task's own.
import { countRows } from "../gates/decide.js";
import { expandRule, type Spot } from "../gates/expand.js";
import type { Gauge } from "../measure/gauge.js";
import type { Scope } from "../measure/scope.js";
import { type Flips, flipsByClass, flipsOfRows } from "../noise/breakage.js";
import { type Memo, remember } from "../rows/memo.js";

export interface Part extends Spot {
  /** The parts that it is compared with, itself among them. */
  family: { spots: Spot[]; memo: Memo };
  /** The rows that the gates judge. */
  gated: Scope;
  isSplit?: boolean;
}

/** Whether the tables of classes and slices show a part. */
export const isInTables = ({ isSplit, target }: Part): boolean => !isSplit && !target.gauge.partOf;

const familyOf = (spots: Spot[]): Part["family"] => ({ spots, memo: new Map() });

/** A class with under this share of the rows can collapse while the other's F1 and recall rise. */
const RARE_SHARE = 0.25;

/** With a positive class, the metrics on all rows say what those of each class would, unless the other is rare. */
function addsNothing(spot: Spot): boolean {
  const { scope, target } = spot;
  const positive = scope.task.classes?.positive ?? null;
  if (positive === null || target.label === undefined) return false;
  if (!target.gauge.gated || target.label === positive) return true;
  return countRows(spot) >= RARE_SHARE * countRows({ scope, target: { gauge: target.gauge } });
}

/** One metric in each part. `heldOut` holds the splits that are not gated, by name. */
export function listParts(gauge: Gauge, gated: Scope, heldOut: Map<string, Scope>): Part[] {
  const { task, head } = gated;
  const families = [
    gauge.perClass ? expandRule({ gauge, class: "*" }, gated, gated) : [],
    ...Object.keys(head[0]!.slices()).map((slice) => expandRule({ gauge, slice }, gated, gated)),
    task.gauges.filter(({ partOf }) => partOf === gauge.id).map((own) => ({ scope: gated, target: { gauge: own } })),
  ];
  const splits = [...heldOut].map(([name, scope]): Part => {
    const spot = { scope, target: { gauge }, slice: `split=${name}` };
    return { ...spot, family: familyOf([spot, { scope: gated, target: { gauge } }]), gated, isSplit: true };
  });
  const parts = families.map(familyOf).flatMap((family) => family.spots.map((spot) => ({ ...spot, family, gated })));
  return [...parts.filter((part) => !addsNothing(part)), ...splits];
}

/** What broke and was fixed in a part, and in the rest of its family. `null` where its rows are not known. */
export function countFlips(part: Part): { own: Flips; others: Flips } | null {
  const { family, gated, scope } = part;
  if (!scope.paired || !gated.paired || (part.class ?? part.slice) === undefined) return null;
  const flipsIn = ({ scope: rows, target: { gauge, label } }: Spot): Flips =>
    label === undefined ? flipsOfRows(rows, gated, gauge) : flipsByClass(rows)[label]!;
  const own = flipsIn(part);
  const all = remember(family.memo, "flips", () => family.spots.map(flipsIn));
  const beside = (key: keyof Flips): number => all.reduce((sum, flips) => sum + flips[key], 0) - own[key];
  return { own, others: { total: beside("total"), broken: beside("broken"), fixed: beside("fixed") } };
}
