import { type Evaluation, formatNumber, plural, quote, quoteList } from "@predgate/core";
import { ASKED_FINDINGS } from "../readings/questions.js";
import type { Trial } from "./trial.js";

const MOST_NAMES = 200;

async function listUnread({ side: { more } }: Trial): Promise<string[]> {
  const nested = await more?.hashed?.columns({ withJoint: true, also: [] });
  const names = [...(nested?.keys() ?? more?.unread ?? [])];
  const holders = new Set(
    [...names, ...(more?.hashed?.read ?? [])].map((name) => name.slice(0, Math.max(0, name.lastIndexOf(".")))),
  );
  return names.filter((name) => name !== "" && !holders.has(name));
}

/** An outlier detector writes −1 for what it looks for, and some data sets have 1 for the healthy. */
function describePositive(positive: string, classes: Evaluation["classes"]): string {
  const said = `The positive class is ${quote(positive)}.`;
  const own = classes.find(({ label }) => label === positive);
  const other = classes.find(({ label }) => label !== positive);
  if (!own || !other || classes.length > 2 || other.support >= own.support / 2) return said;
  return `${said} If the model looks for the rarer ${quote(other.label)}, set \`positive\` to that in \`predgate.yml\`.`;
}

function listDoubts({ findings }: Evaluation): string[] {
  return findings
    .filter(({ code, doubt }) => doubt && !ASKED_FINDINGS.includes(code))
    .map(({ title, message, remedies = [] }) => {
      const sentences = [title ? `${title}. ${message}` : message, ...remedies.map((remedy) => `${remedy}.`)];
      return sentences.join(" ");
    });
}

/** What the file was taken for, what is measured, what is not, and what would keep the gate from working. */
export async function summarise(trial: Trial, file: string): Promise<string[]> {
  const { draft, side, evaluation } = trial;
  const { task, rows, assumed, classes, metrics } = evaluation;
  const said = draft ? [`${quote(file)} looks like ${draft.kind}.`, ...(draft.notes ?? [])] : [];
  if (assumed.positive) said.push(describePositive(assumed.positive, classes));
  else if (task === "binary") {
    const labels = quoteList(classes.map(({ label }) => label));
    said.push(`If one of ${labels} matters more, set \`positive\` to it in \`predgate.yml\`.`);
  }
  if (!side.predictions.ids && !side.predictions.guessedIds && assumed.columns?.label)
    said.push("With an `id` column, rows pair in any order and the report names those that broke.");

  const article = /^[aeiou]/.test(task ?? "") ? "an" : "a";
  const holds = `${quote(file)} holds ${plural(rows, "row")} of ${article} ${task} task.`;
  const columns = Object.entries(assumed.columns ?? {}).map(([role, column]) => `${role} ${quote(column)}`);
  said.push(columns.length > 0 ? `${holds} Columns: ${columns.join(", ")}.` : holds);
  const values = Object.values(metrics).flatMap(({ shown, title, head }) =>
    shown && head !== null ? `${title} ${formatNumber(head)}` : [],
  );
  if (values.length > 0) said.push(`Measured: ${values.join(", ")}.`);
  said.push(...listDoubts(evaluation));
  const unread = (await listUnread(trial)).filter((name) => !Object.values(assumed.columns ?? {}).includes(name));
  if (unread.length > 0) {
    const advice =
      "The report names a change in one. To settle it, see `measures`, `input-column` and `ignore-column`.";
    said.push(`Left unread: ${quoteList(unread, MOST_NAMES)}. ${advice}`);
  }
  return said;
}
