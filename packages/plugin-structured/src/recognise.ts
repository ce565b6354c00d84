// Tells `init` which files hold tool calls or extracted JSON.
import type { Glance, Recognition } from "@predgate/core";
import { hasArguments, isCall, listItems } from "./calls/cells.js";
import { CALL_NAMES, TRUE_CALL_NAMES } from "./columns.js";
import { isObject, readJson } from "./json.js";

const isFlag = (value: unknown): boolean => value === 0 || value === 1 || typeof value === "boolean";

/** Other tasks keep objects in their cells too: SQuAD's answers, entities with offsets, and labels with scores. */
function isOfAnotherTask(object: Record<string, unknown>): boolean {
  const hasOffsets = typeof object.start === "number" && typeof object.end === "number";
  const isLabel = Object.keys(object).every((key) => key === "label" || key === "score");
  return "answer_start" in object || hasOffsets || isLabel;
}

function isRecord(json: object | undefined): boolean {
  const objects = [json].flat().filter(isObject);
  return objects.length > 0 && !objects.some(isOfAnotherTask);
}

/** A mapping from each label to 0 or 1 is a set of labels. */
const holdsOnlyFlags = (json: object | undefined): boolean => isObject(json) && Object.values(json).every(isFlag);

export function recogniseStructured({ predictions, truth = predictions }: Glance): Recognition | undefined {
  const truths = truth.cells(TRUE_CALL_NAMES, "label");
  const outputs = predictions.cells(CALL_NAMES, "prediction");
  const items = truths.flatMap((cell) => listItems(cell) ?? [cell]);
  const calls = items.filter(isCall);
  // A record with a `name` is no call, unless it has arguments too.
  if (outputs.length > 0 && 2 * calls.filter(hasArguments).length > calls.length) {
    return { kind: "tool calls", settings: { task: "tool-calls" } };
  }
  const records = truths.map(readJson);
  const isEmpty = (json: object | undefined): boolean => json !== undefined && Object.keys(json).length === 0;
  const filled = records.filter((json) => !isEmpty(json));
  if (filled.every(holdsOnlyFlags) && !predictions.find(["output", "response"])) return undefined;
  const isExtraction = 2 * filled.filter(isRecord).length > filled.length && outputs.map(readJson).some(isRecord);
  return isExtraction ? { kind: "extracted JSON", settings: { task: "fields" } } : undefined;
}
