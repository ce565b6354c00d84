import type { Finding } from "../finding.js";
import type { Gate } from "../result.js";
import type { Split } from "../rows/predictions.js";
import { countAt, nameRow, type Rows, rowCount, scoredCount, takeRows } from "../rows/rows.js";
import { formatCount, plural, quote, quoteList } from "../wording.js";
import { sameTally } from "./match.js";
import type { Differences, Pairing } from "./pair.js";

export interface TestSetRules {
  maxDropped: number;
  maxRelabelled: number;
  /** The pairing once the base has the PR's true labels. The rows that still differ there have another input or weight. */
  scored?: Pairing;
  /** The reason of a gate that fails when both sides are scored against the base's truth. */
  findFailure?(): string | undefined;
  /** How many true rows each class loses to another label, and how many it had. */
  countRelabelled(): Map<string, [lost: number, of: number]>;
  /** Whether these of the base's rows are clearly the ones that it got wrong. */
  areHard(positions: Int32Array): boolean;
  /** The split that the base is measured on, if the PR lacks it. */
  lostSplit?: Split;
  /** How many rows each class, measure and gated slice has, by its name in a sentence. */
  countParts(rows: Rows): Map<string, number>;
}

type Outcome = Pick<Gate, "status" | "reason" | "excuse" | "head">;

/** A smaller class or slice can lose a large share of its rows by chance. */
const SMALLEST_PART = 20;

/** A class that loses fewer rows to other labels than this is within `max-relabelled`, whatever their share. */
const FEWEST_RELABELLED = 5;

/** Up to this share of changed labels, the report suggests `max-relabelled`. */
const SMALL_FIX = 0.05;

const fail = (reason: string): Outcome => ({ status: "fail", reason });
const percent = (share: number): string => `${Number((100 * share).toPrecision(3))}%`;

function listRows(rows: Rows, positions: Int32Array): string {
  const names = [...positions.subarray(0, 5)].map((row) => nameRow(rows, row));
  return `${plural(positions.length, "row")} (${quoteList(names, 5, positions.length)})`;
}

/** A sentence on how a kind of change stands to its allowance. */
interface Allowed {
  holds: boolean;
  reason: string;
}

function weighShare(share: number, setting: string, most: number): Allowed {
  const reason = most > 0 ? `That is ${percent(share)}, and ${quote(setting)} allows ${percent(most)}.` : "";
  return { holds: most > 0 && share <= most + 1e-12, reason };
}

const refuse = (reason: string): Allowed => ({ holds: false, reason });

function overshoot(part: string, lost: number, setting: string, most: number): Allowed {
  const allowed = `${quote(setting)} allows ${percent(most)} of all rows, and twice that of a part.`;
  return refuse(`That takes ${percent(lost)} of ${part}. ${allowed}`);
}

function judgeDropped(
  base: Rows,
  { dropped }: Differences,
  { maxDropped, countParts, areHard }: TestSetRules,
): Allowed {
  const gone = takeRows(base, dropped);
  const overall = weighShare(rowCount(gone) / rowCount(base), "max-dropped", maxDropped);
  if (!overall.holds) return overall;
  const taken = countParts(gone);
  for (const [part, rows] of countParts(base)) {
    const lost = (taken.get(part) ?? 0) / rows;
    if (rows >= SMALLEST_PART && lost > 2 * maxDropped + 1e-12) return overshoot(part, lost, "max-dropped", maxDropped);
  }
  return areHard(dropped)
    ? refuse("They are clearly rows that the base got wrong, which `max-dropped` does not cover.")
    : overall;
}

function judgeChanged(base: Rows, { changed }: Differences, rules: TestSetRules): Allowed {
  const { maxRelabelled, scored } = rules;
  const share = countAt(base, changed) / rowCount(base);
  const isOnlyLabels = !scored?.differences?.changed.length;
  if (maxRelabelled === 0 && isOnlyLabels && share <= SMALL_FIX)
    return refuse("To let such small fixes pass, set `max-relabelled`.");
  const overall = weighShare(share, "max-relabelled", maxRelabelled);
  if (!overall.holds) return overall;
  if (!isOnlyLabels) return refuse("`max-relabelled` covers only labels, and more than that changed.");
  for (const [part, [lost, rows]] of rules.countRelabelled()) {
    if (lost >= FEWEST_RELABELLED && lost / rows > 2 * maxRelabelled + 1e-12)
      return overshoot(part, lost / rows, "max-relabelled", maxRelabelled);
  }
  const failure = rules.findFailure?.();
  return failure
    ? refuse(`\`max-relabelled\` needs the gates to hold under the base's truth too. There: ${failure}`)
    : overall;
}

const NEW_IDS = "If the ids are new on each run, name a lasting column in `id-column`, or set that to `false`.";

/** Which rows the table rests on. */
function describeBasis(saved: Pairing, { compared, differences }: Pairing = saved): string {
  if (!compared.paired) return "No row is unchanged, so each side is measured whole.";
  const { length } = compared.base[0]!;
  if ((differences?.changed.length ?? 0) < saved.differences!.changed.length)
    return `Both sides are scored against the PR's truth, on ${plural(length, "shared row")}.`;
  const kept = differences!.kept.length;
  const rest = length > kept ? ", and on what the others still have" : "";
  return `The sides are compared on the ${plural(kept, "unchanged row")}${rest}.`;
}

function judgeDifferences(pairing: Pairing, rules: TestSetRules): Outcome {
  const [base, head, differences] = [pairing.whole.base[0]!, pairing.whole.head[0]!, pairing.differences!];
  const { kept, dropped, changed } = differences;
  const drops = Object.keys(base.measures).length > 0 ? "drops, or leaves unscored," : "drops";
  const asked = base.file.inputs ? "input or truth" : "truth";
  const truth = base.weights || head.weights ? `${asked}, weight or count` : asked;
  const changes = [
    dropped.length > 0 && { deed: `${drops} ${listRows(base, dropped)}`, ...judgeDropped(base, differences, rules) },
    changed.length > 0 && {
      deed: `changes the ${truth} of ${listRows(base, changed)}`,
      ...judgeChanged(base, differences, rules),
    },
  ].filter((change) => change !== false);
  if (changes.length === 0)
    return { status: "pass", reason: `The PR keeps all ${plural(kept.length, "row")} of the base.` };
  const sentences = [
    ...changes.flatMap(({ deed, reason }) => [`The PR ${deed}.`, reason]),
    describeBasis(pairing, rules.scored),
    differences.added.length === head.length && NEW_IDS,
  ];
  const reason = sentences.filter(Boolean).join(" ");
  const holds = kept.length > 0 && changes.every((change) => change.holds);
  return holds ? { status: "warn", excuse: "tolerance", reason } : fail(reason);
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

function judgeRows(pairing: Pairing, rules: TestSetRules): Outcome {
  const { whole, differences } = pairing;
  const [base, head] = [whole.base[0]!, whole.head[0]!];
  if (differences) {
    // The digest does not say which rows are scored, so an `accept` entry pins how many are not.
    const { length: unscored } = differences.unscored;
    const outcome = judgeDifferences(pairing, rules);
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
