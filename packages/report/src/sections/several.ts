// The headline over a whole result, which may hold several evaluations, or errors.
import { type Evaluation, formatCount, type Gate, quote, type Result } from "@predgate/core";
import type { Mark } from "../document.js";
import { gainClause, gateClause } from "./clauses.js";
import { isScoped, letThroughGates, raisedGates } from "./gates.js";
import { measureDelta } from "./numbers.js";
import { bySeverity, findDoubt, type Verdict } from "./verdict.js";

const SHARED_OUTCOMES = new Map<Mark, string>([
  ["fail", "failed"],
  ["warn", "passed with warnings"],
  ["accepted", "have accepted changes"],
]);

const relativeSize = (gate: Gate): number => Math.abs((measureDelta(gate) ?? 0) / (gate.base || 1));

/** Of the gates that `pick` gives, the one that moved most, as a sentence. Nothing if there are none. */
function describeLargest(evaluations: Evaluation[], pick: (evaluation: Evaluation) => Gate[]): string {
  const candidates = evaluations.flatMap((evaluation) => pick(evaluation).map((gate) => ({ evaluation, gate })));
  const [largest] = candidates.sort((a, b) => relativeSize(b.gate) - relativeSize(a.gate));
  if (!largest) return "";
  const { evaluation, gate } = largest;
  const clause = gate.status === "pass" ? gainClause(evaluation, gate) : gateClause(evaluation, gate);
  return `. In ${quote(evaluation.name, 40)}, ${clause}`;
}

/** The changes on all rows that this PR made and that passed. */
function passedChanges(evaluation: Evaluation): Gate[] {
  if (evaluation.untouched) return [];
  const passed = [...evaluation.gates.filter(({ status }) => status === "pass"), ...letThroughGates(evaluation)];
  return passed.filter((gate) => gate.kind === "regression" && !isScoped(gate) && measureDelta(gate));
}

/** `own` holds the verdict on each evaluation. The headline has the worst of their marks, and the largest change. */
function verdictOnSeveral(evaluations: Evaluation[], own: Verdict[]): Verdict {
  const { mark, text } = own.toSorted(bySeverity)[0]!;
  const alike = evaluations.filter((_, index) => own[index]!.mark === mark);
  const total = formatCount(evaluations.length);
  const share = `${formatCount(alike.length)} of ${total} evaluations`;
  if (mark === "info") return { mark, text: `${total} evaluations measured` };
  if (mark === "pass") {
    // The tick of one evaluation must not cover another in which nothing was checked.
    if (alike.length < evaluations.length) return { mark: "info", text: `${share} passed, and the rest have no gate` };
    if (evaluations.every((each) => each.unchanged))
      return { mark, text: `Predictions unchanged in ${total} evaluations` };
    return { mark, text: `${total} evaluations passed${describeLargest(evaluations, passedChanges)}` };
  }
  if (alike.length > 1 && mark === "warn") {
    const doubted = alike.find(findDoubt);
    if (doubted)
      return { mark, text: `${share} passed with warnings. In ${quote(doubted.name, 40)}, ${findDoubt(doubted)}` };
  }
  if (evaluations.every(({ mode }) => mode === "no-baseline")) {
    return { mark, text: `No baseline for ${total} evaluations` };
  }
  if (alike.length === 1) return { mark, text: `${quote(alike[0]!.name, 40)}: ${text}` };
  const largest = describeLargest(alike, (each) =>
    raisedGates(each)
      .slice(0, 1)
      .filter(({ kind }) => kind !== "baseline"),
  );
  return { mark, text: `${share} ${SHARED_OUTCOMES.get(mark)}${largest}` };
}

function verdictOnAll(evaluations: Evaluation[], own: Verdict[]): Verdict {
  if (evaluations.length === 0) return { mark: "warn", text: "Nothing was evaluated" };
  return evaluations.length === 1 ? own[0]! : verdictOnSeveral(evaluations, own);
}

/** The first line of every report. `own` holds the verdict on each evaluation. */
export function resultVerdict({ verdict, errors, evaluations }: Result, own: Verdict[]): Verdict {
  if (verdict === "error" || errors.length > 0) {
    const name = errors[0]?.evaluation;
    const named = name !== undefined && evaluations.length > 0 && errors.every((error) => error.evaluation === name);
    const subject = named ? quote(name, 40) : "the predictions";
    return { mark: "error", text: `Could not check ${subject}` };
  }
  const found = verdictOnAll(evaluations, own);
  return verdict !== "pass" && found.mark !== "fail" ? { mark: "fail", text: "The check failed" } : found;
}
