// Says which types got worse, by what kind of mistake, and in which words.
import { type Finding, formatCount, type Picked, plural, quote, quoteList, type TaskSetup } from "@predgate/core";
import { type Kind, listMistakes, type Mistake } from "./mistakes.js";
import { unpackSpans } from "./spans.js";
import { readText } from "./text.js";

const KINDS: Record<Kind, { title: string; plural: string }> = {
  boundaries: { title: "Wrong boundaries", plural: "wrong boundaries" },
  type: { title: "Wrong type", plural: "wrong types" },
  missed: { title: "Missed", plural: "misses" },
  spurious: { title: "Spurious", plural: "spurious entities" },
};
const EVERY_KIND = Object.keys(KINDS) as Kind[];
const LISTED_TYPES = 20;
const NAMED_TYPES = 3;
const EXAMPLES = 10;

type Counts = Record<Kind, number>;

interface TypeCounts {
  type: string;
  base: Counts;
  head: Counts;
}

/** A mistake that the PR makes, at a position of its picked rows. */
interface Example extends Mistake {
  position: number;
}

const noMistakes = (): Counts => ({ boundaries: 0, type: 0, missed: 0, spurious: 0 });
const growth = ({ base, head }: TypeCounts, kind: Kind): number => head[kind] - base[kind];
const totalGrowth = (counts: TypeCounts): number => EVERY_KIND.reduce((sum, kind) => sum + growth(counts, kind), 0);

function mistakeFinder({ rows, picked }: Picked): (position: number) => Mistake[] {
  const truth = unpackSpans(rows.columns.label);
  const predicted = unpackSpans(rows.columns.prediction);
  return (position) => listMistakes(truth.list(picked[position]!), predicted.list(picked[position]!));
}

/** Those of `after` on an entity that the base had right. */
function keepNew(after: Mistake[], before: Mistake[]): Mistake[] {
  if (after.length === 0 || before.length === 0) return after;
  const key = ({ span }: Mistake): string => `${span.start} ${span.end} ${span.label}`;
  const old = new Set(before.map(key));
  return after.filter((mistake) => !old.has(key(mistake)));
}

/** Counts each side's mistakes by type, worst first, and keeps a few new ones of each type and kind. */
function survey(base: Picked | null, head: Picked, paired: boolean) {
  const types = new Map<string, TypeCounts & { examples: Record<Kind, Example[]> }>();
  function entry(type: string) {
    if (!types.has(type)) {
      const examples = { boundaries: [], type: [], missed: [], spurious: [] };
      types.set(type, { type, base: noMistakes(), head: noMistakes(), examples });
    }
    return types.get(type)!;
  }
  function count({ span, kind, instead }: Mistake, side: "base" | "head"): void {
    entry(span.label)[side][kind]++;
    // The type that was predicted in its place loses precision.
    for (const { label } of instead) if (label !== span.label) entry(label)[side].type++;
  }
  const findBefore = base && mistakeFinder(base);
  const findAfter = mistakeFinder(head);
  const baseRows = base?.picked.length ?? 0;
  for (let position = 0; position < Math.max(baseRows, head.picked.length); position++) {
    const before = position < baseRows ? findBefore!(position) : [];
    const after = position < head.picked.length ? findAfter(position) : [];
    for (const mistake of before) count(mistake, "base");
    for (const mistake of after) count(mistake, "head");
    for (const mistake of paired ? keepNew(after, before) : after) {
      const examples = entry(mistake.span.label).examples[mistake.kind];
      if (examples.length < EXAMPLES) examples.push({ ...mistake, position });
    }
  }
  return [...types.values()].sort((a, b) => totalGrowth(b) - totalGrowth(a) || (a.type < b.type ? -1 : 1));
}

/** Takes one example in turn from each type and kind that grew, starting with the one that grew most. */
function chooseExamples(types: ReturnType<typeof survey>): Example[] {
  const groups = types
    .flatMap((counts) => EVERY_KIND.map((kind) => ({ grew: growth(counts, kind), examples: counts.examples[kind] })))
    .filter(({ grew }) => grew > 0)
    .sort((a, b) => b.grew - a.grew);
  const turns = Array.from({ length: EXAMPLES }, (_, turn) => groups.flatMap(({ examples }) => examples[turn] ?? []));
  return turns.flat().slice(0, EXAMPLES);
}

function describeCause(counts: TypeCounts): string {
  const grown = EVERY_KIND.filter((kind) => growth(counts, kind) > 0).sort(
    (a, b) => growth(counts, b) - growth(counts, a),
  );
  const causes = grown.map(
    (kind) => `${KINDS[kind].plural} (${formatCount(counts.base[kind])} → ${formatCount(counts.head[kind])})`,
  );
  const more = plural(totalGrowth(counts), "more mistake");
  return `${quote(counts.type)} has ${more}, from ${causes.join(", ")}.`;
}

function showExamples(examples: Example[], { rows, picked, name }: Picked): NonNullable<Finding["table"]> {
  const lines = examples.map(({ kind, span, instead, position }) => {
    const { describe, excerpt } = readText(rows, picked[position]!);
    const predicted = kind === "spurious" ? [span] : instead;
    return [
      quote(name(position)),
      KINDS[kind].title,
      kind === "spurious" ? "nothing" : quote(describe(span), 60),
      predicted.length > 0 ? quote(predicted.map(describe).join(", "), 80) : "nothing",
      excerpt(span) && quote(excerpt(span)),
    ];
  });
  const width = lines.some((line) => line[4]) ? 5 : 4;
  const columns = ["Row", "Mistake", "Expected", "Predicted", "Text"];
  return { columns: columns.slice(0, width), rows: lines.map((line) => line.slice(0, width)) };
}

function countByType(types: TypeCounts[], hasBase: boolean): Finding {
  const listed = types
    .slice(0, LISTED_TYPES)
    .map(({ type, base, head }) => ({ type, base: hasBase ? base : null, head }));
  const cell = (base: number | undefined, head: number): string =>
    base === undefined || base === head ? formatCount(head) : `${formatCount(base)} → ${formatCount(head)}`;
  const scope =
    types.length > LISTED_TYPES ? ` These are the worst ${LISTED_TYPES} of ${formatCount(types.length)} types.` : "";
  return {
    code: "span-mistakes",
    severity: "info",
    title: "Mistakes by type",
    message: `A wrong type counts under both the true and the predicted type. Rows' weights are left out.${scope}`,
    data: { types: listed },
    table: {
      columns: ["Type", ...EVERY_KIND.map((kind) => KINDS[kind].title)],
      rows: listed.map(({ type, base, head }) => [
        quote(type),
        ...EVERY_KIND.map((kind) => cell(base?.[kind], head[kind])),
      ]),
    },
  };
}

function warnOfOtherTypes({ rows }: Picked): Finding[] {
  const truth = unpackSpans(rows.columns.label).types;
  const predicted = unpackSpans(rows.columns.prediction).types;
  const known = new Set(truth);
  if (truth.length === 0 || predicted.length === 0 || predicted.some((type) => known.has(type))) return [];
  return [
    {
      code: "no-shared-types",
      severity: "warning",
      title: "No predicted type is in the truth",
      message: `The truth has ${quoteList(truth, 5)}, and the predictions have ${quoteList(predicted, 5)}.`,
      remedies: ["Use the same names in both"],
      doubt: "no predicted type is in the truth",
    },
  ];
}

export const explainMistakes: NonNullable<TaskSetup["explain"]> = ({ base, head, paired }) => {
  const types = survey(base, head, paired);
  const findings = warnOfOtherTypes(head);
  if (types.length === 0) return findings;
  const worse = types.filter((counts) => totalGrowth(counts) > 0);
  const examples = chooseExamples(types);
  if (worse.length > 0 && examples.length > 0) {
    const causes = worse.slice(0, NAMED_TYPES).map(describeCause);
    const others = worse.slice(NAMED_TYPES).map(({ type }) => type);
    if (others.length > 0) causes.push(`Also worse: ${quoteList(others, 5)}.`);
    findings.push({
      code: "span-examples",
      severity: "notice",
      title: base ? "Entities that broke" : "Examples of mistakes",
      message: base ? causes.join(" ") : `Most mistakes are on ${quote(worse[0]!.type)}.`,
      // With paired sides, the changed rows are the examples.
      ...(!(base && paired) && { table: showExamples(examples, head) }),
    });
  }
  return [...findings, countByType(types, base !== null)];
};
