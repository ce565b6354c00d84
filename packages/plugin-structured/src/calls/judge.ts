import { type Item, isUnread, type Judge, type Outcome, readCell, UNPARSED } from "../outcomes.js";
import { child, isBranch, type Value } from "../values.js";
import type { Calls } from "./cells.js";

/** Among more calls to one tool than this, a wrong call is not searched for its nearest true one. */
const NEAREST_AMONG = 20;

/** The names of the arguments that differ. Arguments that do not parse, or are a list, have none. */
function findWrongArguments(truth: Item, output: Item): string[] {
  if (output.text.startsWith(UNPARSED)) return [];
  const [expected, given]: Value[] = [JSON.parse(truth.text), JSON.parse(output.text)];
  if (!isBranch(expected) || !isBranch(given)) return [];
  const names = new Set([...Object.keys(expected), ...Object.keys(given)]);
  return [...names].filter((name) => JSON.stringify(child(expected, name)) !== JSON.stringify(child(given, name)));
}

function judgeCall(truth: Item | undefined, output: Item | undefined): Outcome {
  if (!output) return { kind: "missed", truth };
  if (!truth) return { kind: "needless", output };
  if (truth.label !== output.label) return { kind: "wrong-tool", truth, output };
  if (truth.text === output.text) return { kind: "right", truth, output };
  return { kind: "wrong-arguments", truth, output, parts: findWrongArguments(truth, output) };
}

function pairByPosition(truth: Item[], output: Item[]): Outcome[] {
  return Array.from({ length: Math.max(truth.length, output.length) }, (_, at) => judgeCall(truth[at], output[at]));
}

/** Pairs calls that share a key, adds their outcomes, and gives the calls that are left. */
function takeAlike([truth, output]: Item[][], keyOf: (call: Item) => string, outcomes: Outcome[]): Item[][] {
  const free = new Map<string, Item[]>();
  for (const call of output!) {
    const key = keyOf(call);
    if (!free.get(key)?.push(call)) free.set(key, [call]);
  }
  const unpaired = truth!.filter((call) => {
    const alike = free.get(keyOf(call)) ?? [];
    if (alike.length === 0) return true;
    const tried = alike.slice(-NEAREST_AMONG).map((each) => judgeCall(call, each));
    const nearest = tried.reduce((a, b) => ((b.parts?.length ?? 0) < (a.parts?.length ?? 0) ? b : a));
    alike.splice(alike.lastIndexOf(nearest.output!), 1);
    outcomes.push(nearest);
    return false;
  });
  return [unpaired, [...free.values()].flat()];
}

/** Equal calls pair first, and then calls to the same tool. Which of those pair changes only how a fault is named. */
function pairByContent(truth: Item[], output: Item[]): Outcome[] {
  const outcomes: Outcome[] = [];
  const wrong = takeAlike([truth, output], ({ label, text }) => `${label.length} ${label}${text}`, outcomes);
  const [missed, needless] = takeAlike(wrong, ({ label }) => label, outcomes);
  return [...outcomes, ...pairByPosition(missed!, needless!)];
}

export function judgeCalls(ordered: boolean): Judge {
  const pair = ordered ? pairByPosition : pairByContent;
  return (rows, row) => {
    const truth: Calls = JSON.parse(readCell(rows, "label", row));
    const cell = readCell(rows, "prediction", row);
    if (isUnread(cell)) return { outcomes: pair(truth.calls, []), isInvalid: true, unread: cell.slice(1) };
    const { calls, strays }: Calls = JSON.parse(cell);
    const isInvalid = strays.length > 0 || calls.some(({ text }) => text.startsWith(UNPARSED));
    return { outcomes: pair(truth.calls, calls), isInvalid, unread: strays[0] };
  };
}
