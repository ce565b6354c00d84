// From one cell, in any of its forms, to a list of labels that may each have a score.
import { type Cell, formatCount, InputError, quote, type Shape, type TaskSettings } from "@predgate/core";
import { readSeparator } from "./options.js";

/** A label that is only listed has no score. */
type Item = { label: string; score: number | null };

export const ITEMS: Shape = { list: { record: { label: "category", score: "number" } } };

const MOST_LABELS = 100_000;
const SEPARATORS = [",", ";", "|"];
const UNREAD_LIST = /^(?:[[{]|\(['"]|c\(['"])/;
/** As Hugging Face pipelines, Flair and most services name them. */
const LABEL_KEYS = ["label", "value", "name"];
const SCORE_KEYS = ["score", "confidence", "probability"];

const show = (cell: Cell): string => quote(typeof cell === "object" ? JSON.stringify(cell) : String(cell));

function isMapping(cell: Cell): cell is Record<string, Cell> {
  return typeof cell === "object" && cell !== null && !Array.isArray(cell);
}

function splitText(text: string, settings: TaskSettings): string[] {
  const chosen = readSeparator(settings);
  if (UNREAD_LIST.test(text)) {
    throw new InputError(`${quote(text)} looks like a list, but does not parse. Write it as JSON: \`["a", "b"]\`.`);
  }
  const [separator, other] = chosen === undefined ? SEPARATORS.filter((sign) => text.includes(sign)) : [chosen];
  if (other !== undefined) {
    throw new InputError(
      `${quote(text)} holds both ${quote(separator!)} and ${quote(other)}. ` +
        "Say which one joins the labels with `separator` under `task-options`.",
    );
  }
  const labels = separator === undefined ? [text] : text.split(separator);
  return labels.filter((label) => label.trim() !== "");
}

function scored(label: Cell, score: Cell): Item {
  const item = readItem(label);
  if (typeof score === "boolean" || Number.isFinite(score)) return { label: item.label, score: Number(score) };
  throw new InputError(`the label ${show(label)} has ${show(score)} as its score. Give it 0, 1 or a finite number.`);
}

function readRecord(record: Record<string, Cell>): Item | undefined {
  const labelKey = LABEL_KEYS.find((key) => typeof record[key] === "string");
  const scoreKey = SCORE_KEYS.find((key) => key in record);
  if (labelKey === undefined) return undefined;
  return scoreKey === undefined ? readItem(record[labelKey]!) : scored(record[labelKey]!, record[scoreKey]!);
}

function readItem(item: Cell): Item {
  if (typeof item === "string" && item.trim() !== "") return { label: item, score: null };
  if (typeof item === "boolean" || Number.isFinite(item)) return { label: String(Number(item)), score: null };
  if (Array.isArray(item) && item.length === 2 && typeof item[0] === "string" && typeof item[1] === "number") {
    return scored(item[0], item[1]);
  }
  const read = isMapping(item) ? readRecord(item) : undefined;
  if (read) return read;
  throw new InputError(`${show(item)} is not a label. List each as text, as a number, or as \`{"label", "score"}\`.`);
}

function readMapping(mapping: Record<string, Cell>): Item[] {
  const { labels, scores } = mapping;
  // A zero-shot pipeline gives two lists.
  if (Array.isArray(labels) && Array.isArray(scores) && labels.length === scores.length) {
    return labels.map((label, index) => scored(label, scores[index]!));
  }
  const single = readRecord(mapping);
  if (single) return [single];
  // Parquet gives every row every key, with null where the row lacked it.
  return Object.entries(mapping).flatMap(([label, score]) => (score === null ? [] : [scored(label, score)]));
}

const isFraction = (item: Cell): boolean => typeof item === "number" && !Number.isInteger(item);

/** Keeps order and repeats, because only the whole column tells `[0, 1]` the labels from `[0, 1]` the flags. */
function readItems(cell: Cell, settings: TaskSettings): Item[] {
  if (typeof cell === "string") return splitText(cell.trim(), settings).map(readItem);
  if (isMapping(cell)) return readMapping(cell);
  if (!Array.isArray(cell)) return cell === null ? [] : [readItem(cell)];
  if (cell.some(isFraction)) return cell.map((score, position) => scored(position, score));
  // `"".split(",")` gives one empty text.
  return cell.filter((item) => item !== "").map(readItem);
}

export function parseLabels(cell: Cell, settings: TaskSettings): Item[] {
  const items = readItems(cell, settings);
  if (items.length <= MOST_LABELS) return items;
  throw new InputError(`past the limit of ${formatCount(MOST_LABELS)} labels in a row. Save only the highest scores.`);
}
