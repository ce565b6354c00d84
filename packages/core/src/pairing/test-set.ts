import type { Finding } from "../finding.js";
import type { Gate } from "../result.js";
import type { Split } from "../rows/predictions.js";
import { nameRow, type Rows, rowCount, scoredCount, takeRows } from "../rows/rows.js";
import { formatCount, plural, quote, quoteList } from "../wording.js";
import { sameTally } from "./match.js";
import type { Differences, Pairing } from "./pair.js";

export interface TestSetRules {
  maxDropped: number;
  /** The split that the base is measured on, if the PR lacks it. */
  lostSplit?: Split;
  /** How many rows each class, measure and gated slice has, by its name in a sentence. */
  countParts(rows: Rows): Map<string, number>;
}

type Outcome = Pick<Gate, "status" | "reason" | "excuse" | "head">;

/** A smaller class or slice can lose a large share of its rows by chance. */
const SMALLEST_PART = 20;

const fail = (reason: string): Outcome => ({ status: "fail", reason });
const percent = (share: number): string => `${Number((100 * share).toPrecision(3))}%`;

function listRows(rows: Rows, positions: Int32Array): string {
  const names = [...positions.subarray(0, 5)].map((row) => nameRow(rows, row));
  return `${plural(positions.length, "row")} (${quoteList(names, 5, positions.length)})`;
}

function judgeRolling(base: Rows, kept: Rows, dropping: string, { maxDropped, countParts }: TestSetRules): Outcome {
  const share = 1 - rowCount(kept) / rowCount(base);
  const allowed = `\`max-dropped\` allows ${percent(maxDropped)}`;
  if (share > maxDropped + 1e-12) return fail(`${dropping} That is ${percent(share)}, and ${allowed}.`);
  const left = countParts(kept);
  for (const [part, rows] of countParts(base)) {
    const lost = 1 - (left.get(part) ?? 0) / rows;
    if (rows < SMALLEST_PART || lost <= 2 * maxDropped + 1e-12) continue;
    return fail(
      `${dropping} That takes ${percent(lost)} of ${part}. ${allowed} of all rows, and twice that of a part.`,
    );
  }
  return { status: "warn", excuse: "tolerance", reason: `${dropping} That is ${percent(share)}, and ${allowed}.` };
}

function judgeDifferences(
  base: Rows,
  head: Rows,
  { kept, dropped, changed }: Differences,
  compared: number,
  rules: TestSetRules,
): Outcome {
  const drops = Object.keys(base.measures).length > 0 ? "drops, or leaves unscored," : "drops";
  const asked = base.file.inputs ? "input or truth" : "truth";
  const truth = base.weights || head.weights ? `${asked}, weight or count` : asked;
  const faults = [];
  if (dropped.length > 0) faults.push(`${drops} ${listRows(base, dropped)}`);
  if (changed.length > 0) faults.push(`changes the ${truth} of ${listRows(base, changed)}`);
  if (faults.length === 0)
    return { status: "pass", reason: `The PR keeps all ${plural(kept.length, "row")} of the base.` };
  const fault = `The PR ${faults.join(" and ")}.`;
  if (kept.length === 0) return fail(`${fault} No row is unchanged, so each side is measured whole.`);
  const rest = compared > kept.length ? ", and on what the others still have" : "";
  const basis = `The sides are compared on the ${plural(kept.length, "unchanged row")}${rest}.`;
  if (changed.length > 0 || rules.maxDropped === 0) return fail(`${fault} ${basis}`);
  const rolling = judgeRolling(base, takeRows(base, kept), fault, rules);
  return { ...rolling, reason: `${rolling.reason} ${basis}` };
}

/** How the truth differs, where there are no ids to name. */
function describeDifference(base: Rows, head: Rows, { countParts }: TestSetRules): string {
  const sides = (was: number, part: string, is: number): string =>
    `The base has ${plural(was, "row")}${part} and the PR has ${formatCount(is)}.`;
  if (rowCount(base) !== rowCount(head)) return sides(rowCount(base), "", rowCount(head));
  const now = countParts(head);
  const moved = [...countParts(base)].find(([part, rows]) => rows !== now.get(part));
  if (moved) return sides(moved[1], ` of ${moved[0]}`, now.get(moved[0]) ?? 0);
  return `The PR's ${base.file.inputs ? "inputs, " : ""}true values or weights differ from the base's.`;
}

function countScores({ measures, picked }: Rows, id: string): number {
  return measures[id] ? picked.reduce((sum, row) => sum + scoredCount(measures[id]!, row), 0) : 0;
}

function judgeRows({ whole, compared, differences }: Pairing, rules: TestSetRules): Outcome {
  const [base, head] = [whole.base[0]!, whole.head[0]!];
  if (differences) {
    // The digest does not say which rows are scored, so an `accept` entry pins how many are not.
    const { length: unscored } = differences.unscored;
    const outcome = judgeDifferences(base, head, differences, compared.base[0]!.length, rules);
    return unscored > 0 ? { ...outcome, head: unscored } : outcome;
  }
  if (whole.paired)
    return { status: "pass", reason: `Both sides hold the same ${plural(rowCount(base), "row")} and truth.` };
  const advice = "Each side is measured whole. With an `id` column on both, the shared rows are compared.";
  if (!sameTally(base, head)) return fail(`${describeDifference(base, head, rules)} ${advice}`);
  const thinned = Object.keys(base.measures).find((id) => countScores(head, id) < countScores(base, id));
  if (thinned) {
    const reason = `The PR scores fewer rows for ${quote(thinned)} than the base. ${advice}`;
    return { ...fail(reason), head: countScores(base, thinned) - countScores(head, thinned) };
  }
  return {
    status: "warn",
    reason: "Both sides hold as many rows of each true value, but no ids show that they are the same rows.",
  };
}

/** Gate `test-set`: whether the PR is measured on the base's examples. */
export function testSetGate(pairing: Pairing, rules: TestSetRules): Gate {
  const gate = { name: "test-set", kind: "test-set", metric: null };
  if (rules.lostSplit) {
    const reason = `The base is measured on its ${quote(rules.lostSplit)} split, and the PR has no such split. Keep those rows, under that name.`;
    return { ...gate, ...fail(reason) };
  }
  const usedIds = pairing.by === "id" || (pairing.by === "unpaired" && pairing.differences);
  if (!usedIds && pairing.whole.base[0]!.ids()) {
    const advice = "Keep the id column, or name it with `id-column`.";
    return { ...gate, ...fail(`The PR loses the base's ids, so nothing shows that its rows are the same. ${advice}`) };
  }
  return { ...gate, ...judgeRows(pairing, rules) };
}

export function pairingFindings({ idsDiffer, compared }: Pairing, { status }: Gate): Finding[] {
  const findings: Finding[] = [];
  if (idsDiffer) {
    findings.push({
      code: "ids-differ",
      severity: "warning",
      title: "The ids differ",
      doubt: "the two sides share no id",
      message:
        "A column looks like an id, but the sides share none of its values. Either it is new on each run, or these are other examples.",
      remedies: ["Name the examples' own id with `id-column`, or set `id-column: false` if there is none"],
    });
  }
  if (!compared.paired && status === "warn") {
    findings.push({
      code: "unpaired",
      severity: "notice",
      title: "The rows cannot be paired",
      message: "Each side is measured whole, so intervals are wider and no broken row can be named.",
      remedies: compared.base[0]!.counts || compared.head[0]!.counts ? [] : ["Save an `id` column on both sides"],
    });
  }
  return findings;
}
