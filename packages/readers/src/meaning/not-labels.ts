// Cells that could be read as one label each, and are not. The runner asks the plugins which task would read them.
import { formatCount, quote } from "@predgate/core";
import type { OutcomeColumn } from "../columns/column.js";
import type { RowSource } from "../formats/source.js";
import { errorAt } from "../place.js";
import type { Frame } from "./frame.js";

const OTHER_TASK = "Lists need a task of their own, such as `task: multilabel`.";

const FEWEST_TEXTS = 8;
const NEARLY_ALL = 0.8;
const SEVERAL_WORDS = /\p{L}\S*\s+\S|[\p{Script=Han}\p{Script=Hiragana}\p{Script=Thai}].{7}/u;

/** JSON, and Python's lists, tuples and sets. Tags such as `[CLS]` are labels. */
const LIST = /^(?:\[\s*\]|\[.*["', ].*\]|[({]\s*["'].*[)}]|\(\d+,\)|\{.*,.*\})$/s;
/** A bin of `cut`. One such label makes `[0,10]` a bin too. */
const BIN = /^(?:\([^,]*,[^,]*\]|\[[^,]*,[^,]*\))$/;

/** Refuses lists of labels: in brackets, or joined, as `a|b` is where `a` and `b` are labels too. */
export function refuseLists(column: OutcomeColumn, isTruth: boolean): void {
  if (column.kind === "numbers") {
    if (column.vectors.length === 1) return;
    const isWhole = column.vectors.every((vector) => vector.every((value) => !(Math.abs(value % 1) > 0)));
    if (!isTruth && !(isWhole && column.fault)) return;
    const message = `the cell holds ${column.vectors.length} values. ${OTHER_TASK} For one-hot rows, save their \`argmax\`.`;
    throw errorAt(column.at(0), message);
  }
  const labels = new Set(column.values);
  const hasBins = column.values.some((value) => BIN.test(value));
  const isJoined = (value: string) => {
    const parts = value.split(/\s?[|;,]\s?/);
    return parts.length > 1 && !/^\d+,\d+$/.test(value) && parts.every((part) => part && labels.has(part));
  };
  const code = column.values.findIndex((value) => (LIST.test(value) && !hasBins) || (isTruth && isJoined(value)));
  if (code < 0) return;
  throw errorAt(
    column.at(column.codes.indexOf(code)),
    `${quote(column.values[code]!)} is a list, and not one label. ${OTHER_TASK}`,
  );
}

/** Beside `truth`, each whole line of a file with no header would be taken for a label. */
export function refuseFields({ name }: RowSource, opening: string[]): void {
  const lines = opening.filter((line) => line !== "");
  const hasFields = (line: string): boolean => /\s(?:Q0\s.*|O|[BIESLU]-\S+)$/.test(line);
  if (lines.every(hasFields) && lines.some((line) => !line.endsWith("O")))
    throw errorAt({ file: name }, "each line holds several fields, and not one label.");
}

/** With a class for each sentence, an output that is one word off would count the same as nonsense. */
export function refuseSentences(truth: OutcomeColumn, { length, columns: { count, run } }: Frame): void {
  const rows = length / (run?.values.length ?? 1);
  if (truth.kind !== "text" || count || rows < FEWEST_TEXTS || truth.values.length < NEARLY_ALL * rows) return;
  const texts = truth.values.filter((value) => SEVERAL_WORDS.test(value)).length;
  if (texts < NEARLY_ALL * rows) return;
  const message =
    `the true labels are ${formatCount(texts)} different texts of several words. To compare texts, set \`task\` to ` +
    "`answers`, `transcripts` or `translations`. If each is a class, set `task: multiclass`.";
  throw errorAt({ file: truth.at(0).file }, message);
}
