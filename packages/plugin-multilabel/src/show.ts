// A row's labels in words, with those marked on which the sides differ.
import type { MarkedText, TaskRows, Tone } from "@predgate/core";

export const listLabels = (rows: TaskRows, role: string, row: number): string[] => rows.cell(role, row) as string[];

export function isAmong(labels: string[]): (label: string) => boolean {
  const known = new Set(labels);
  return (label) => known.has(label);
}

function markList(labels: string[], markOf: (label: string) => Tone | undefined): MarkedText {
  if (labels.length === 0) return "(none)";
  return labels.flatMap((text, index) => {
    const mark = markOf(text);
    return [index > 0 ? ", " : "", mark ? { text, mark } : text];
  });
}

export function showLabels(rows: TaskRows, row: number, other?: { rows: TaskRows; row: number }) {
  const [truth, predicted] = [listLabels(rows, "label", row), listLabels(rows, "prediction", row)];
  const [isTrue, isPredicted] = [isAmong(truth), isAmong(predicted)];
  // With one side only, the truth stands for the other, so that every mistake is marked.
  const isOthers = other ? isAmong(listLabels(other.rows, "prediction", other.row)) : isTrue;
  const markOf = (label: string): Tone | undefined => {
    if (isPredicted(label) === isOthers(label)) return undefined;
    return isPredicted(label) === isTrue(label) ? "better" : "worse";
  };
  return {
    truth: markList(truth, markOf),
    output: rows.missing?.[row] ? "(missing)" : markList(predicted, markOf),
    text: (rows.cell("text", row) as string | null) || undefined,
  };
}
