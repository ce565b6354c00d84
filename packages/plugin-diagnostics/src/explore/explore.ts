// Searches the columns that nothing else reads for the segments where the PR did its damage.
import {
  type ComparedRows,
  type Finding,
  formatCount,
  formatNumber,
  plural,
  quote,
  seededRandom,
} from "@predgate/core";
import { sentences } from "../wording.js";
import { describeCuts } from "./conditions.js";
import { type Feature, listFeatures, MIN_SEGMENT_ROWS } from "./features.js";
import { groupsAgree } from "./groups.js";
import { exceedsSeedEffect, type Impact, type Losses, measureImpact } from "./impact.js";
import { type Cut, findSegment, keepRows, selectRows } from "./search.js";
import { packRows } from "./sums.js";

const MAX_SEGMENTS = 3;
/** How many segments that rest on a few groups the search looks past. */
const MAX_SET_ASIDE = 5;
/** With fewer rows that got worse, no segment could stand out from chance. */
const MIN_WORSE_ROWS = 6;
const LIMITS = { searchedRows: 200_000, rows: 2_000_000, columns: 100 };
const LONGEST_GATE = 500;

function countRows({ counts }: ComparedRows, rows: Int32Array): number {
  return counts ? rows.reduce((sum, row) => sum + counts[row]!, 0) : rows.length;
}

function someGotWorse({ counts }: ComparedRows, { base, head }: Losses): boolean {
  let worse = 0;
  for (let row = 0; row < base.length && worse < MIN_WORSE_ROWS; row++) {
    if (head[row]! > base[row]!) worse += counts ? counts[row]! : 1;
  }
  return worse >= MIN_WORSE_ROWS;
}

/**
 * The scores show damage in fewer rows, so they are searched first. A changed threshold or rule moves only the labels,
 * so the plain loss is searched too, and then each gated measure.
 */
function listLosses(compared: ComparedRows): Losses[] {
  const all = [compared.losses("smooth"), compared.losses("plain"), ...compared.measureLosses()];
  const areSame = (a: Losses, b: Losses): boolean =>
    a.head.every((loss, row) => loss === b.head[row] && a.base[row] === b.base[row]);
  const distinct = all.filter((losses, index) => !all.slice(0, index).some((earlier) => areSame(earlier, losses)));
  return distinct.filter((losses) => someGotWorse(compared, losses));
}

function leaveOut(rows: Int32Array, members: Int32Array, length: number): Int32Array {
  const isMember = new Uint8Array(length);
  for (const row of members) isMember[row] = 1;
  return keepRows(rows, (row) => !isMember[row]);
}

function describeChange({ base, head }: Impact["worst"]["inside"]): string {
  if (base === null || head === null) return "is not defined";
  if (base === head) return "did not change";
  return `went from ${formatNumber(base, head - base)} to ${formatNumber(head, head - base)}`;
}

function noteSegment(cuts: Cut[], rows: number, impact: Impact, isFirst: boolean): Finding {
  const { conditions, words, slice } = describeCuts(cuts);
  const { inside, outside, metric, worst } = impact;
  const opening = isFirst ? "The damage is" : "There is more damage";
  const gated = metric ?? Object.keys(inside)[0];
  const gate = gated === undefined ? null : `{ metric: ${gated}, slice: ${slice} }`;
  return {
    code: "weak-segment",
    severity: "warning",
    title: isFirst ? "Where it broke" : "Where else it broke",
    message: sentences(
      `${opening} in the ${plural(rows, "row")} where ${words}.`,
      `${worst.inside.title} ${describeChange(worst.inside)} there. Elsewhere it ${describeChange(worst.outside)}.`,
    ),
    ...(isFirst && { doubt: `the model got worse where ${words}` }),
    ...(gate && { remedies: [`To gate this segment, add ${quote(`- ${gate}`, LONGEST_GATE)} under \`gates\``] }),
    data: { conditions, rows, metrics: inside, elsewhere: outside, gate },
  };
}

/** Each segment is sought among the rows that the ones before it left. */
function findSegments(compared: ComparedRows, features: Feature[], kinds: Losses[]): Finding[] {
  const { length, weights, counts } = compared;
  const all = new Int32Array(length).map((_, row) => row);
  const random = seededRandom(1);
  let searched: Int32Array =
    length > LIMITS.searchedRows ? keepRows(all, () => random() * length < LIMITS.searchedRows) : all;
  let rest: Int32Array = all;
  const findings: Finding[] = [];
  for (const losses of kinds) {
    const packed = packRows(losses, weights, counts);
    let setAside = 0;
    while (findings.length < MAX_SEGMENTS && setAside < MAX_SET_ASIDE) {
      const segment = findSegment(features, packed, searched);
      if (!segment) break;
      const { cuts, confined } = segment;
      const members = cuts.reduce(selectRows, all);
      if (!confined && !exceedsSeedEffect(compared, losses, members)) break;
      if (!groupsAgree(compared, losses, members, confined ? 0 : cuts.reduce((sum, { cost }) => sum + cost, 0))) {
        searched = leaveOut(searched, members, length);
        setAside++;
        continue;
      }
      const others = leaveOut(rest, members, length);
      const impact = measureImpact(compared, members, others);
      if (!impact) break;
      cuts.sort((a, b) => features.indexOf(a.feature) - features.indexOf(b.feature));
      // A range is cut at a quantile, so some damage may lie just past its end. That is no second segment.
      const isMostlyNew = 2 * (rest.length - others.length) > members.length;
      if (isMostlyNew) findings.push(noteSegment(cuts, countRows(compared, members), impact, findings.length === 0));
      searched = leaveOut(searched, members, length);
      rest = others;
    }
    if (findings.length > 0) break;
  }
  return findings;
}

function noteLimit(message: string): Finding {
  return { code: "explore-limited", severity: "info", title: "The search for weak segments was limited", message };
}

/** `weak-segment` for up to three segments, the worst first, and `explore-limited` where the input was too large. */
export async function explore(compared: ComparedRows): Promise<Finding[]> {
  const { length, counts } = compared;
  if (!compared.hasColumns || (!counts && length < 2 * MIN_SEGMENT_ROWS)) return [];
  if (length > LIMITS.rows) {
    return [noteLimit(`It stops at ${formatCount(LIMITS.rows)} rows. Name the columns that matter in \`slice\`.`)];
  }
  const losses = listLosses(compared);
  if (losses.length === 0) return [];
  const columns = Object.entries(await compared.describingColumns());
  const features = columns.slice(0, LIMITS.columns).flatMap(([name, column]) => listFeatures(name, column, counts));
  if (features.length === 0) return [];
  const limits = sentences(
    length > LIMITS.searchedRows &&
      `It used a random sample of about ${formatCount(LIMITS.searchedRows)} of the ${formatCount(length)} rows.`,
    columns.length > LIMITS.columns &&
      `It used the first ${LIMITS.columns} of ${formatCount(columns.length)} columns. List others in \`explore\`.`,
  );
  return [...findSegments(compared, features, losses), ...(limits ? [noteLimit(limits)] : [])];
}
