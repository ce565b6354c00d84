import { type FileGlance, type Glance, quoteList, type Recognition } from "@predgate/core";
import { PREDICTION_NAMES, TRUTH_NAMES } from "./task.js";

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

/** One-hot rows are a single label's other spelling. */
const isOneHot = (cell: unknown): boolean =>
  Array.isArray(cell) && cell.filter((item) => item !== 0).join() === "1" && !cell.includes("1");

/** The keys of the first listed object that has more than a label and a score. */
function findRichObject(cells: unknown[]): string[] | undefined {
  const items = cells.filter(Array.isArray).flat().filter(isObject);
  const isRich = (item: object): boolean => {
    const values = Object.values(item);
    const texts = values.filter((value) => typeof value === "string");
    return values.length > 2 || values.some(isObject) || texts.length > 1;
  };
  const rich = items.find(isRich);
  return rich && Object.keys(rich);
}

function areJoined(truths: unknown[], outputs: unknown[]): boolean {
  const labels = new Set([...truths, ...outputs].map((cell) => String(cell).trim()));
  const isLabel = (part: string): boolean => labels.has(part.trim()) && !Number.isFinite(Number(part));
  return truths.some((cell) => typeof cell === "string" && /[,;|]/.test(cell) && cell.split(/[,;|]/).every(isLabel));
}

function isWide(predictions: FileGlance, { columns, rows }: FileGlance): boolean {
  const isFlag = (name: string): boolean => rows.every((row) => /^([01](\.0)?|true|false)$/i.test(String(row[name])));
  const shared = predictions.columns.filter((name) => name !== "" && columns.includes(name) && isFlag(name));
  const countSet = (row: Record<string, unknown>): number =>
    shared.filter((name) => /^(1|true)/i.test(String(row[name]))).length;
  return shared.length > 1 && rows.some((row) => countSet(row) !== 1);
}

export function recogniseMultilabel({ predictions, truth }: Glance): Recognition | undefined {
  const settings = { task: "multilabel" };
  const truths = (truth ?? predictions).cells(TRUTH_NAMES, "label");
  const outputs = predictions.cells(PREDICTION_NAMES, "prediction");
  const keys = findRichObject([...truths, ...outputs]);
  if (keys) {
    const refusal =
      `They hold more than a label and a score (${quoteList(keys)}), so \`multilabel\` would leave the rest unread. ` +
      "To compare every value, pass `--task fields`.";
    return { kind: "lists of objects", settings: {}, refusal };
  }
  if (truths.length > 0 && truths.every(isObject) && !truths.every(isOneHot))
    return { kind: "lists of labels", settings };
  if (areJoined(truths, outputs)) return { kind: "labels joined by a separator", settings };
  const hasColumnEach = truth && truths.length === 0 && isWide(predictions, truth);
  return hasColumnEach ? { kind: "a column for each label", settings } : undefined;
}
