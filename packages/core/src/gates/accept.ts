import type { Finding } from "../finding.js";
import type { Acceptance, Evaluation, Gate } from "../result.js";
import { shortHash } from "../rows/hash.js";
import { remember } from "../rows/memo.js";
import { quoteList } from "../wording.js";
import { isWorse } from "./rules.js";

/** An entry of the `accept` list. */
export interface AcceptEntry extends Acceptance {
  reason: string;
  /** For people to read: each value before the change. */
  before?: Record<string, number | null>;
}

/** A value that an `accept` entry holds in `worst`, so that it does not cover a later, larger drop. */
export interface Pin {
  /** Its key in `worst`. */
  name: string;
  better: "higher" | "lower";
  value: number | null;
  /** What the value fell from, which says how finely to round it. */
  from?: number | null;
}

/** An evaluation whose `accept` entries are not yet applied. */
export interface Judgement {
  evaluation: Evaluation;
  digest(): string;
  /** By gate name, what accepting that gate pins. A gate that is not listed pins its own `head`, if it has one. */
  pins: Record<string, Pin[]>;
  /** The digest of the reference, where a gate fails against it. */
  reference?: string;
}

/** Past this many failed classes and slices, an entry no longer lists each. */
const MOST_LISTED = 20;

function pinGate({ name, kind, metric, base, head, limit, parts }: Gate, evaluation: Evaluation): Pin[] {
  const { metrics } = evaluation;
  if (parts)
    return parts.flatMap((part) => pinGate({ ...part, name: `${part.name}@${name}`, kind } as Gate, evaluation));
  if (head === undefined) return [];
  if (kind === "min" || kind === "max")
    return [{ name, value: head, from: limit, better: kind === "min" ? "higher" : "lower" }];
  if (metric === null) return [{ name, value: head, better: "lower" }];
  // A gate fails by moving the wrong way, which under `better: same` may differ from slice to slice.
  const hasMoved = typeof base === "number" && head !== null && head !== base;
  const better = hasMoved ? (head < base ? "higher" : "lower") : (metrics[metric]?.better ?? "higher");
  return [{ name, value: head, from: base, better }];
}

/** Gathers one metric's classes and slices under a hash of their names, so that the entry covers no other. */
function bundlePins(pins: Pin[]): { pin: Pin; members: Pin[] }[] {
  const brackets = /\[.*\]/s;
  const isMany = pins.filter(({ name }) => brackets.test(name)).length > MOST_LISTED;
  const bundles = new Map<string, Pin[]>();
  for (const pin of pins) {
    const key = isMany ? `${pin.name.replace(brackets, "[]")} ${pin.value === null} ${pin.better}` : pin.name;
    remember(bundles, key, (): Pin[] => []).push(pin);
  }
  return [...bundles.values()].map((members) => {
    if (members.length === 1) return { pin: members[0]!, members };
    const worst = members.reduce((a, b) => (b.value !== null && isWorse(b.value, a.value!, b.better) ? b : a));
    const hash = shortHash(JSON.stringify(members.map(({ name }) => name).sort()));
    return { pin: { ...worst, name: worst.name.replace(brackets, `[${members.length} gates ${hash}]`) }, members };
  });
}

/** Rounds towards the worse side, keeping enough digits that the entry lets through at most a tenth more of the drop. */
function roundWorse({ value, from, better }: Pin): number | null {
  if (value === null || Number.isInteger(value)) return value;
  const place = (size: number): number => Math.floor(Math.log10(size));
  const step = 10 ** Math.min(place(Math.abs(value)) - 2, place(Math.abs(value - (from ?? 0)) || 1) - 1);
  const steps = better === "higher" ? Math.floor(value / step + 1e-9) : Math.ceil(value / step - 1e-9);
  const rounded = Number((steps * step).toPrecision(15));
  return isWorse(value, rounded, better) ? value : rounded;
}

function covers({ worst }: AcceptEntry, { name, value, better }: Pin): boolean {
  if (!Object.hasOwn(worst, name)) return false;
  const limit = worst[name]!;
  return limit === null || (value !== null && !isWorse(value, limit, better));
}

function exceededFinding(names: string[]): Finding {
  return {
    code: "accept-exceeded",
    severity: "warning",
    title: "The accept entry does not cover this",
    message: `Its \`worst\` leaves out ${quoteList(names, 5)}, or the PR is worse than that. If this is intended, replace the entry.`,
  };
}

/** Marks the failed gates as accepted where an entry holds, and otherwise offers the entry that would. */
export function settle(
  { evaluation, digest: makeDigest, pins, reference }: Judgement,
  entries: AcceptEntry[],
): Evaluation {
  const failed = evaluation.gates.filter(({ status }) => status === "fail");
  if (failed.length === 0) return evaluation;
  const digest = makeDigest();
  const bundles = bundlePins(
    failed.flatMap((gate) => (Object.hasOwn(pins, gate.name) ? pins[gate.name]! : pinGate(gate, evaluation))),
  );
  const uncovered = (entry: AcceptEntry): string[] =>
    bundles.flatMap(({ pin, members }) =>
      covers(entry, pin) ? [] : members.filter((each) => !covers(entry, each)).map(({ name }) => name),
    );

  const current = entries.filter((entry) => entry.evaluation === evaluation.name && entry.digest === digest);
  const holding = current.findLast((entry) => uncovered(entry).length === 0);
  if (holding) {
    const gates = evaluation.gates.map(
      (gate): Gate => (gate.status === "fail" ? { ...gate, status: "accepted" } : gate),
    );
    return { ...evaluation, gates, accepted: holding.reason };
  }
  // A listed gate that passes is pinned too, so that the entry does not cover its failing later.
  const passing = Object.entries(pins).flatMap(([name, own]) => (failed.some((gate) => gate.name === name) ? [] : own));
  const worst = Object.fromEntries([...bundles, ...bundlePins(passing)].map(({ pin }) => [pin.name, roundWorse(pin)]));
  return {
    ...evaluation,
    findings: [...current.slice(-1).map(uncovered).map(exceededFinding), ...evaluation.findings],
    acceptance: { evaluation: evaluation.name, digest, worst, ...(reference && { reference }) },
  };
}
