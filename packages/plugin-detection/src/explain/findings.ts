import { type Finding, formatCount, formatNumber, type Picked, quote, quoteList } from "@predgate/core";
import { lossOnFigure, tallyImage } from "../measure/images.js";
import type { MatchedSide } from "../measure/match.js";
import { FIGURES } from "../measure/metrics.js";
import { countKind, countMistakes, KINDS, type Kind, listKinds, type Mistakes } from "./mistakes.js";
import { drawImage } from "./pictures.js";

/** One side's measured rows, with their matches. */
export type MatchedRows = Picked & { side: MatchedSide };

const MOST_IMAGES = 6;
/** A smaller change in the hits' mean overlap is not worth a sentence. */
const LEAST_CHANGE_OF_FIT = 0.01;

const REMEDIES: Record<Kind, string> = {
  missed: "Look at the missed objects' sizes and classes, and at the input's resolution",
  wrongClass: "Check the order of the class list, and which classes are mistaken for each other",
  loose: "Check how boxes are scaled back from the model's input to the image",
  duplicate: "Check non-maximum suppression and its overlap",
  background: "Raise `threshold`, or train on images with no objects",
};

const capitalise = (text: string): string => text[0]!.toUpperCase() + text.slice(1);

/** Misses and false alarms, with the limits of overlap at which each true box is lost. */
const imageLoss = ({ side, picked }: MatchedRows, position: number): number =>
  tallyImage(side, picked[position]!) + lossOnFigure(side, picked[position]!, FIGURES[0]!);

function findWorst(length: number, lossAt: (position: number) => number): number[] {
  const losses = Array.from({ length }, (_, position) => ({ position, loss: lossAt(position) }));
  const worst = losses.filter(({ loss }) => loss > 1e-9).sort((a, b) => b.loss - a.loss);
  return worst.slice(0, MOST_IMAGES).map(({ position }) => position);
}

function drawImages(positions: number[], sides: Record<string, MatchedRows>, classes: string[]): Finding["pictures"] {
  return positions.map((position) => {
    const views = Object.entries(sides).map(([name, { side, picked }]) => ({ name, side, row: picked[position]! }));
    const { side, row } = views.at(-1)!;
    const [id, file] = [Object.values(sides).at(-1)!.name(position), side.rows.cell("file_name", row)];
    return drawImage(file && file !== id ? `${quote(id)}: ${quote(String(file))}` : quote(id), views, classes);
  });
}

function describeChange(before: Mistakes, after: Mistakes, grown: Kind[]): string[] {
  const sentences: string[] = [];
  const moves = grown.map(
    (kind) => `${KINDS[kind][1]} (${formatCount(before.counts[kind])} → ${formatCount(after.counts[kind])})`,
  );
  if (moves.length > 0) sentences.push(`The PR has more ${moves.join(", ")}.`);
  if (grown.includes("missed") && after.underThreshold > before.underThreshold) {
    const counts = `${formatCount(after.underThreshold)} of its misses (${formatCount(before.underThreshold)} on the base)`;
    sentences.push(`A detection under the threshold would have hit ${counts}.`);
  }
  if (isLooser(before, after)) {
    sentences.push(
      `Hits fit less well: their mean overlap fell from ${formatNumber(before.fit!)} to ${formatNumber(after.fit!)}.`,
    );
  }
  return sentences;
}

const isLooser = (before: Mistakes, after: Mistakes): boolean =>
  before.fit !== null && after.fit !== null && before.fit - after.fit >= LEAST_CHANGE_OF_FIT;

function suggest(before: Mistakes, after: Mistakes, [worst]: Kind[]): string[] {
  const newMisses = after.counts.missed - before.counts.missed;
  const areScoresLower = worst === "missed" && 2 * (after.underThreshold - before.underThreshold) > newMisses;
  const first = areScoresLower
    ? "Choose `threshold` anew, since more scores now fall under it"
    : worst && REMEDIES[worst];
  return [...new Set([first ?? [], isLooser(before, after) ? REMEDIES.loose : []].flat())];
}

/** Which kinds of mistake grew, and the images that lost most. */
export function explainChange(base: MatchedRows, head: MatchedRows, paired: boolean, classes: string[]): Finding[] {
  const [before, after] = [countMistakes(base.side, base.picked), countMistakes(head.side, head.picked)];
  const growth = (kind: Kind): number => after.counts[kind] - before.counts[kind];
  const grown = listKinds()
    .filter((kind) => growth(kind) > 0)
    .sort((a, b) => growth(b) - growth(a));
  const worst = paired
    ? findWorst(head.picked.length, (position) => imageLoss(head, position) - imageLoss(base, position))
    : [];
  const sentences = describeChange(before, after, grown);
  if (worst.length > 0) sentences.push(`The images that lost most are ${quoteList(worst.map(head.name))}.`);
  if (sentences.length === 0) return [];
  return [
    {
      code: "detection-mistakes",
      severity: "notice",
      title: "Kinds of mistake",
      message: sentences.join(" "),
      remedies: suggest(before, after, grown),
      data: { base: { ...before.counts, fit: before.fit }, head: { ...after.counts, fit: after.fit } },
      table: {
        columns: ["Mistake", "Base", "PR"],
        rows: listKinds().map((kind) => [capitalise(KINDS[kind][1]), before.counts[kind], after.counts[kind]]),
      },
      pictures: drawImages(worst, { Base: base, PR: head }, classes),
    },
  ];
}

/** The same for one side alone. */
export function explainMistakes(head: MatchedRows, classes: string[]): Finding[] {
  const { counts, fit } = countMistakes(head.side, head.picked);
  const kinds = listKinds().filter((kind) => counts[kind] > 0);
  if (kinds.length === 0) return [];
  const worst = findWorst(head.picked.length, (position) => imageLoss(head, position));
  const listed = kinds.map((kind) => countKind(counts[kind], kind)).join(", ");
  return [
    {
      code: "detection-mistakes",
      severity: "info",
      title: "Kinds of mistake",
      message: `From the threshold up: ${listed}. The images that lose most are ${quoteList(worst.map(head.name))}.`,
      data: { head: { ...counts, fit } },
      pictures: drawImages(worst, { Detections: head }, classes),
    },
  ];
}
