import { type Finding, formatCount, type Picked, plural, quote, quoteList } from "@predgate/core";
import type { Ledger } from "./ledger.js";
import { readCell } from "./outcomes.js";
import { compareText } from "./values.js";
import type { Wording } from "./wording.js";

const NAMED_CLASSES = 5;
const NAMED_PARTS = 3;
const CLASSES_IN_DATA = 100;

interface ComparedRecords {
  base: Picked;
  head: Picked;
  paired: boolean;
}

/** How many more faults one class has in the PR: of each kind, in each part, and with each other tool. */
interface Growth {
  label: string;
  total: number;
  kinds: Map<string, number>;
  /** By the kind of fault: the wrong arguments, or the tools that were called instead. */
  details: Map<string, Map<string, number>>;
}

function addTo<Key>(counts: Map<Key, number>, key: Key, amount: number): void {
  counts.set(key, (counts.get(key) ?? 0) + amount);
}

const largestFirst = (counts: Map<string, number> = new Map()): [string, number][] =>
  [...counts].filter(([, count]) => count > 0).sort(([a, x], [b, y]) => y - x || compareText(a, b));

/** Rows with the same prediction on both sides are left out. */
function measureGrowth({ base, head, paired }: ComparedRecords, ledger: Ledger): Growth[] {
  const found = new Map<string, Growth>();
  const predictionAt = ({ rows, picked }: Picked, position: number) => readCell(rows, "prediction", picked[position]!);
  const differs = (position: number): boolean =>
    !paired || predictionAt(base, position) !== predictionAt(head, position);
  for (const [{ rows, picked }, sign] of [
    [base, -1],
    [head, 1],
  ] as const) {
    for (const row of picked.filter((_, position) => differs(position))) {
      for (const { label, kind, parts } of ledger.faults(rows, row)) {
        const growth = found.get(label) ?? { label, total: 0, kinds: new Map(), details: new Map() };
        found.set(label, growth);
        growth.total += sign;
        addTo(growth.kinds, kind, sign);
        const details = growth.details.get(kind) ?? new Map<string, number>();
        growth.details.set(kind, details);
        for (const part of parts) addTo(details, part, sign);
      }
    }
  }
  return [...found.values()]
    .filter(({ total }) => total > 0)
    .sort((a, b) => b.total - a.total || compareText(a.label, b.label));
}

function describeGrowth({ label, kinds, details }: Growth, { faults }: Wording): string {
  const counts = largestFirst(kinds).map(([kind, count]) => {
    const parts = largestFirst(details.get(kind)).map(([part]) => part);
    return `${formatCount(count)} more ${faults[kind]}${parts.length > 0 ? ` (${quoteList(parts, NAMED_PARTS)})` : ""}`;
  });
  return `${quote(label)}: ${counts.join(", ")}.`;
}

/** Names the classes with more faults than on the base, and the kinds of fault. */
export function explainFaults(sides: ComparedRecords, ledger: Ledger, wording: Wording): Finding[] {
  const grown = measureGrowth(sides, ledger);
  if (grown.length === 0) return [];
  const sentences = grown.slice(0, NAMED_CLASSES).map((growth) => describeGrowth(growth, wording));
  const others = grown.length - NAMED_CLASSES;
  if (others > 0) sentences.push(`${plural(others, "other has", "others have")} more faults too.`);
  const classes = grown.slice(0, CLASSES_IN_DATA).map(({ label, kinds, details }) => ({
    label,
    faults: largestFirst(kinds).map(([kind, more]) => ({
      kind,
      more,
      parts: largestFirst(details.get(kind))
        .slice(0, NAMED_PARTS)
        .map(([part]) => part),
    })),
  }));
  const { code, title } = wording;
  return [{ code, severity: "notice", title, message: sentences.join(" "), data: { classes } }];
}

/** An invalid prediction misses every item, so more of them may be the whole cause of a drop. */
export function explainInvalid(base: Picked | null, head: Picked, ledger: Ledger): Finding[] {
  const countInvalid = ({ rows, picked }: Picked): number => picked.filter((row) => ledger.isInvalid(rows, row)).length;
  const [before, after] = [base ? countInvalid(base) : 0, countInvalid(head)];
  if (after <= before) return [];
  const count = `${plural(after, "prediction is", "predictions are")} invalid`;
  return [
    {
      code: "invalid-predictions",
      severity: "notice",
      title: "Predictions that do not parse",
      message: `${count}${base ? `, against ${formatCount(before)} on the base` : ""}.`,
      remedies: ["Look for output that is cut short, is prose, or is Python's `repr` and not JSON"],
      data: { base: base && before, head: after },
    },
  ];
}

/** With the wrong column, both sides would score 0, and no PR could ever fail. */
export function explainNothingRead({ rows, picked }: Picked, ledger: Ledger, { item }: Wording): Finding[] {
  if (picked.some((row) => ledger.predictsAny(rows, row))) return [];
  return [
    {
      code: "nothing-predicted",
      severity: "warning",
      title: `No prediction holds a ${item}`,
      doubt: `no prediction holds a ${item}`,
      message: "Every one is empty or does not parse, so no change to the model can show.",
      remedies: [
        "Save the predictions as strict JSON",
        "Name their column, or a path into it, with `prediction-column`",
      ],
    },
  ];
}
