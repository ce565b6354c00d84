import { type Finding, formatCount, formatNumber, type Picked, plural } from "@predgate/core";
import type { RowCounts } from "../row-counts.js";
import { OUTPUT_LENGTH, REFERENCE_LENGTH } from "./bleu.js";

/** What must be equal for two BLEU scores to be compared, as sacreBLEU spells it. */
export function describeSignature({ rows, picked }: Picked, counts: RowCounts<string>, tokenize: string): Finding {
  const sizes = new Set(picked.map((row) => counts.at(rows, row, "references")));
  const references = sizes.size === 1 ? [...sizes][0] : "var";
  const bleu = `nrefs:${references}|case:mixed|eff:no|tok:${tokenize}|smooth:exp`;
  const chrf = `nrefs:${references}|case:mixed|eff:yes|nc:6|nw:0|space:no`;
  return {
    code: "signature",
    severity: "info",
    title: "Signature",
    message: `In sacreBLEU's terms, BLEU is ${bleu} and chrF is ${chrf}.`,
    data: { bleu, chrf },
  };
}

function measureOutputs(side: Picked, counts: RowCounts<string>): { ratio: number | null; empty: number } {
  const expected = counts.total(side, REFERENCE_LENGTH);
  const isEmpty = (row: number): boolean => counts.at(side.rows, row, OUTPUT_LENGTH) === 0;
  return {
    ratio: expected > 0 ? counts.total(side, OUTPUT_LENGTH) / expected : null,
    empty: side.picked.filter(isEmpty).length,
  };
}

/** How long the outputs are beside their references, and how many are empty. */
export function describeLengths(base: Picked | null, head: Picked, counts: RowCounts<string>): Finding[] {
  const [before, after] = [base && measureOutputs(base, counts), measureOutputs(head, counts)];
  if (after.ratio === null) return [];
  const wasRatio = before?.ratio == null ? "" : ` (the base: ${formatNumber(before.ratio)})`;
  const wasEmpty = before ? ` (the base: ${formatCount(before.empty)})` : "";
  const { empty } = after;
  const sentences = [
    `The length ratio of outputs to references is ${formatNumber(after.ratio)}${wasRatio}.`,
    `${plural(empty, "output is", "outputs are")} empty${wasEmpty}.`,
  ];
  return [
    {
      code: "output-length",
      severity: "notice",
      title: "Length",
      message: sentences.join(" "),
      data: {
        ratio: { base: before?.ratio ?? null, head: after.ratio },
        empty: { base: before?.empty ?? null, head: empty },
      },
    },
  ];
}
