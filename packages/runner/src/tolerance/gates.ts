// Puts the measured tolerances into the settings' gates.
import { findLabel, type Gate } from "@predgate/core";
import { parseSlice } from "@predgate/core/internal";
import type { Settings } from "../settings/schema.js";
import { planSlices } from "../slices/plan.js";
import { isScoped, type Spread } from "./spread.js";

type Rule = NonNullable<Settings["gates"]>[number];

export interface TolerantRule {
  rule: Rule;
  /** The spreads that its tolerance comes from. It is empty for a rule that is kept as it was. */
  spreads: Spread[];
  /** Its place among the settings' gates, if it is one of them. */
  at?: number;
}

/** Past this many classes or slices, one rule with the widest tolerance stands for them all. */
const MOST_LISTED = 100;

const isOnChange = ({ min, max, tolerance, level }: Rule): boolean =>
  level !== "off" && (tolerance !== undefined || (min ?? max) === undefined);

const isSame = (wanted: string | number | boolean, value: string): boolean =>
  wanted === value || findLabel(wanted, [value]) !== undefined;

/** How closely a rule covers a gate: 0 if not at all, and more for each class or value that it names. */
function closeness(rule: Rule, slice: string | undefined, gate: Gate): number {
  if (!isOnChange(rule) || rule.metric !== gate.metric) return 0;
  if ((rule.class === undefined) !== (gate.class === undefined)) return 0;
  if ((slice === undefined) !== (gate.slice === undefined)) return 0;
  const wanted = parseSlice(slice ?? "");
  const namesClass = rule.class !== undefined && rule.class !== "*";
  if (namesClass && !isSame(rule.class!, gate.class!)) return 0;
  if (slice !== undefined && !gate.slice!.startsWith(`${wanted.column}=`)) return 0;
  if (wanted.value !== undefined && !isSame(wanted.value, gate.slice!.slice(wanted.column.length + 1))) return 0;
  return 1 + Number(namesClass) + Number(wanted.value !== undefined);
}

/** One rule for a class or slice of a broad rule. Its bounds stay with the broad one. */
function narrow({ min: _min, max: _max, ...rule }: Rule, spread: Spread): TolerantRule {
  const { class: label, slice } = spread.gate;
  return { rule: { ...rule, class: label, slice, tolerance: spread.tolerance }, spreads: [spread] };
}

/**
 * The settings' gates and the default ones, each with its tolerance. A rule for many classes or slices takes the widest,
 * and is followed by a tighter rule for each of them. One that no seed moved gets none, since the next seed may move it.
 */
export function tolerantRules(settings: Settings, spreads: Spread[]): TolerantRule[] {
  const { ofGates, slices } = planSlices(settings);
  const own = (settings.gates ?? []).map((rule, at) => ({
    rule,
    at: at as number | undefined,
    slice: ofGates[at],
    spreads: [] as Spread[],
  }));
  const defaults: typeof own = [];
  for (const spread of spreads) {
    const { gate } = spread;
    const all = [...own, ...defaults];
    const scores = all.map(({ rule, slice }) => closeness(rule, slice, gate));
    const best = scores.reduce((most, score) => Math.max(most, score), 0);
    if (best > 0) all[scores.lastIndexOf(best)]!.spreads.push(spread);
    else {
      const rule = { metric: gate.metric!, ...(isScoped(gate) && { class: "*" }) };
      defaults.push({ rule, at: undefined, slice: undefined, spreads: [spread] });
    }
  }
  return [...defaults, ...own].flatMap(({ rule, at, slice, spreads: covered }) => {
    if (covered.length === 0) return { rule, at, spreads: [] };
    const widest = covered.reduce((most, { tolerance }) => Math.max(most, tolerance), 0);
    // Bins and months change with the rows, as does a rolling test set, and a gate on a value that is gone is an error.
    const parts = slice === undefined ? [] : slices.get(parseSlice(slice).column)!;
    const isLasting = parts.every((part) => typeof part === "string") && !settings["max-dropped"];
    const listed = isLasting && covered.length <= MOST_LISTED ? covered : [];
    const tighter = listed.filter(({ tolerance, gate }) => tolerance > 0 && tolerance < widest && gate.class !== "*");
    const broad = {
      rule: { ...rule, tolerance: widest },
      at,
      spreads: covered.filter((spread) => !tighter.includes(spread)),
    };
    return [broad, ...tighter.map((spread) => narrow(rule, spread))];
  });
}
