import { isUnread, type Judge, type Outcome, readCell } from "../outcomes.js";
import { child, isBranch, pathOfItems, pathOfKey, type Value } from "../values.js";
import { pairByContent, pairByPosition } from "./pairing.js";

const NO_FIELDS = {};

function judgeLeaf(label: string, expected: string | null, given: string | null): Outcome {
  if (given === null) return { kind: "missing", truth: { label, text: expected! } };
  if (expected === null) return { kind: "spurious", output: { label, text: given } };
  return {
    kind: expected === given ? "right" : "wrong",
    truth: { label, text: expected },
    output: { label, text: given },
  };
}

const leafIn = (value: Value): string | null => (typeof value === "string" ? value : null);
const itemsIn = (value: Value): Value[] => (Array.isArray(value) ? value : []);
const fieldsIn = (value: Value): Record<string, Value> => (isBranch(value) ? value : NO_FIELDS);

/** An outcome for each leaf of two records. Where they differ in kind, as a list and an object do, they share none. */
function compareRecords(truth: Value, output: Value, ordered: boolean): Outcome[] {
  const outcomes: Outcome[] = [];
  const pair = ordered ? pairByPosition : pairByContent;
  function compare(expected: Value, given: Value, path: string | null): void {
    if (typeof expected === "string" || typeof given === "string") {
      outcomes.push(judgeLeaf(path!, leafIn(expected), leafIn(given)));
    }
    if (Array.isArray(expected) || Array.isArray(given)) {
      const itemsPath = pathOfItems(path);
      pair(itemsIn(expected), itemsIn(given), (a, b) => compare(a, b, itemsPath));
    }
    const [wanted, found] = [fieldsIn(expected), fieldsIn(given)];
    for (const key in wanted) compare(wanted[key]!, child(found, key), pathOfKey(path, key));
    for (const key in found) if (!Object.hasOwn(wanted, key)) compare(null, found[key]!, pathOfKey(path, key));
  }
  compare(truth, output, null);
  return outcomes;
}

export function judgeFields(ordered: boolean): Judge {
  let last = { text: "null", truth: null as Value };
  return (rows, row) => {
    const cell = readCell(rows, "prediction", row);
    const isInvalid = isUnread(cell);
    const text = readCell(rows, "label", row);
    if (text !== last.text) last = { text, truth: JSON.parse(text) };
    return {
      outcomes: compareRecords(last.truth, isInvalid ? null : JSON.parse(cell), ordered),
      isInvalid,
      unread: isInvalid ? cell.slice(1) : undefined,
    };
  };
}
