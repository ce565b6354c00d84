// Which rules apply to two versions. A column that either lacks costs only the rules that need it.

import { type EvaluationOptions, quote } from "@predgate/core";
import { parseSlice } from "@predgate/core/internal";
import { separateBase } from "../one-file.js";
import { settleReading } from "../readings/one-reading.js";
import type { ReadSide } from "../readings/side.js";
import type { Gap, Version } from "../versions/load.js";

/** Two sides and their rules, as core takes them. */
export interface PlannedSides {
  base: ReadSide;
  head: ReadSide;
  options: EvaluationOptions;
}

const NOUNS = { measure: "the measure", slice: "the slice", group: "the groups in", explore: "the column" };

/** Such as "the slice `country`". */
export const titleOf = ({ kind, name }: Pick<Gap, "kind" | "name">): string => `${NOUNS[kind]} ${quote(name)}`;

export const listTitles = (gaps: Gap[]): string => new Intl.ListFormat("en-GB").format(new Set(gaps.map(titleOf)));

/** Whether a gate that can fail depends on the column. */
export function isGated({ kind, name }: Gap, { gates = [], noise }: EvaluationOptions): boolean {
  if (kind === "measure") {
    const own = gates.filter(({ metric }) => metric === name);
    return own.length === 0 || own.some(({ level }) => level !== "off");
  }
  if (kind !== "slice") return kind === "group" && noise === "rows";
  return gates.some(({ slice, level = "fail" }) => level === "fail" && slice && parseSlice(slice).column === name);
}

const lacks = (gaps: Gap[], kind: Gap["kind"], name?: string): boolean =>
  gaps.some((gap) => gap.kind === kind && (name === undefined || gap.name === name));

function keepOthers<T>(named: Record<string, T> | undefined, gaps: Gap[], kind: Gap["kind"]): typeof named {
  const kept = Object.entries(named ?? {}).filter(([name]) => !lacks(gaps, kind, name));
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** Leaves the columns out of a side, and out of its second readings. */
function narrowSide<S extends Pick<ReadSide, "predictions" | "opened">>(side: S, gaps: Gap[]): S {
  const { predictions: file, opened } = side;
  const predictions = {
    ...file,
    measures: keepOthers(file.measures, gaps, "measure"),
    slices: keepOthers(file.slices, gaps, "slice"),
    groups: lacks(gaps, "group") ? undefined : file.groups,
  };
  if (!opened) return { ...side, predictions };
  const reread: typeof opened.reread = async (changes) => narrowSide(await opened.reread(changes), gaps);
  return { ...side, predictions, opened: { ...opened, reread } };
}

function narrowRules(options: EvaluationOptions, gaps: Gap[]): EvaluationOptions {
  const gates = options.gates?.filter(
    ({ metric, slice }) =>
      !lacks(gaps, "measure", metric) && !(slice && lacks(gaps, "slice", parseSlice(slice).column)),
  );
  const measures = keepOthers(options.measures, gaps, "measure");
  // A file of nothing but measures has nothing left to compare.
  if (!measures && options.task === "measures") throw gaps.find(({ kind }) => kind === "measure")!.error;
  const explored = Array.isArray(options.explore) && options.explore.filter((name) => !lacks(gaps, "explore", name));
  return { ...options, gates, measures, ...(explored && { explore: explored.length > 0 && explored }) };
}

/** Gives two versions one reading, and the rules that both can meet. It throws an `InputError` if they do not fit. */
export async function plan(base: Version, head: Version): Promise<PlannedSides> {
  const [settled, after] = await settleReading(base.side, head.side);
  const before = base.source.sharesFile ? await separateBase(settled, after, head.source) : settled;
  const { options } = head.rules;
  const gaps = [...base.gaps, ...head.gaps];
  if (gaps.length === 0) return { base: before, head: after, options };
  return { base: narrowSide(before, gaps), head: narrowSide(after, gaps), options: narrowRules(options, gaps) };
}
