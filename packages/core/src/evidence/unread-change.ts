import type { Finding } from "../finding.js";
import { sameOutputs } from "../pairing/match.js";
import { isUnchanged, type Pairing } from "../pairing/pair.js";
import { formatCount, plural, quote, quoteList } from "../wording.js";
import type { UnreadChange } from "./unread-columns.js";

const MOST_NAMED = 5;
const MOST_LISTED = 100;

function describeChange({ column, change, rows }: UnreadChange): string {
  return `${quote(column)} ${change === "changed" ? `changed in ${plural(rows, "row")}` : `was ${change}`}`;
}

/** Whether no output changed in the rows that both sides hold. */
function measuresNoChange(pairing: Pairing): boolean {
  const { base, head, paired } = pairing.compared;
  if (!paired || base.length !== head.length) return isUnchanged(pairing);
  return base.every((run, at) => sameOutputs(run, head[at]!));
}

/** Finding `unread-change`. A new column can hide no damage, unless it may be the real truth or output. */
export function describeUnreadChanges(unread: UnreadChange[], pairing: Pairing): Finding[] {
  const changes = unread.filter(({ change, isResult }) => change !== "added" || isResult);
  if (changes.length === 0) return [];
  changes.sort((a, b) => Number(b.isResult) - Number(a.isResult) || b.rows - a.rows);
  const doubted = measuresNoChange(pairing) ? changes : changes.filter(({ isResult }) => isResult);
  const names = doubted.map(({ column }) => column);
  const doubt = `${quoteList(names, 2)} changed, and nothing measures ${names.length > 1 ? "them" : "it"}`;
  const named = changes.slice(0, MOST_NAMED).map(describeChange).join(", ");
  const others = changes.length > MOST_NAMED ? `, and ${formatCount(changes.length - MOST_NAMED)} more` : "";
  const advice =
    "Name a column in `input-column` if it is part of the question, or in `ignore-column` if it does not matter.";
  return [
    {
      code: "unread-change",
      severity: names.length > 0 ? "warning" : "notice",
      title: "Changed, and not measured",
      message: `${named}${others}. ${advice}`,
      ...(names.length > 0 && { doubt }),
      data: { columns: changes.slice(0, MOST_LISTED).map(({ isResult: _, ...change }) => change) },
    },
  ];
}
