// Tells `init` which files hold tool calls or extracted JSON.
import type { FileGlance, Glance, Recognition } from "@predgate/core";
import { hasArguments, isCall, listItems } from "./calls/cells.js";
import { CALL_NAMES, TRUE_CALL_NAMES } from "./columns.js";
import { isObject, readJson } from "./json.js";

/** Other tasks keep objects in their cells too: SQuAD's answers, entities with offsets, and boxes. */
const KEYS_OF_OTHER_TASKS = [["answer_start"], ["start", "end"], ["bbox"], ["boxes"]];

function isRecord(json: object | undefined): boolean {
  const objects = [json].flat().filter(isObject);
  const isOthers = (object: object): boolean => KEYS_OF_OTHER_TASKS.some((keys) => keys.every((key) => key in object));
  return objects.length > 0 && !objects.some(isOthers);
}

/** The cells as they were written, since only strict JSON counts. */
function cellsOf(file: FileGlance, names: string[], role: "label" | "prediction"): unknown[] {
  const column = file.find(names, role);
  return column === undefined ? [] : file.rows.map((row) => row[column]);
}

export function recogniseStructured({ predictions, truth = predictions }: Glance): Recognition | undefined {
  const truths = cellsOf(truth, TRUE_CALL_NAMES, "label");
  const outputs = cellsOf(predictions, CALL_NAMES, "prediction");
  const items = truths.flatMap((cell) => listItems(cell) ?? [cell]);
  const calls = items.filter(isCall);
  // A record with a `name` is no call, unless it has arguments too.
  if (outputs.length > 0 && 2 * calls.filter(hasArguments).length > calls.length) {
    return { kind: "tool calls", settings: { task: "tool-calls" } };
  }
  const records = truths.map(readJson);
  const isEmpty = (json: object | undefined): boolean => json !== undefined && Object.keys(json).length === 0;
  const filled = records.filter((json) => !isEmpty(json));
  const isExtraction = 2 * filled.filter(isRecord).length > filled.length && outputs.map(readJson).some(isRecord);
  return isExtraction ? { kind: "extracted JSON", settings: { task: "fields" } } : undefined;
}
