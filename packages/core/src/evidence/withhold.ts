// Keeps the cells of a private file out of an evaluation. Users' text always stands between backticks, and there it
// stays only if every word of it is public already. So a task need not know that a file is private.
import { isInputError } from "../error.js";
import type { Finding } from "../finding.js";
import type { Withholding } from "../gates/rules.js";
import { type Scope, trueClasses } from "../measure/scope.js";
import type { DiagnoseContext } from "../plugin.js";
import type { ChangedRow, Evaluation } from "../result.js";
import { readsAsName } from "../rows/column-names.js";
import type { Sample } from "../rows/sample.js";
import type { AnySide } from "../rows/side.js";
import { quote } from "../wording.js";

type IsPublic = (text: string) => boolean;

const HIDDEN = "(hidden)";
const SPAN = /`([^`]*)`/g;
/** Where a message gives the names of columns, which it may know of a file that could not be read. */
const COLUMN_NAMES = /\b(?:[Cc]olumn|(?:columns|keys) are) (?:`[^`]*`(?:, | and )?)+/g;

const splitWords = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

function madeOf(texts: string[]): IsPublic {
  const words = new Set(texts.flatMap(splitWords));
  return (text) => splitWords(text).every((word) => words.has(word));
}

function hideSpans(message: string, isPublic: IsPublic): string {
  return message.replace(SPAN, (span, text: string) => {
    if (isPublic(text)) return span;
    const [condition] = /^.+? [=≥≤] /.exec(text) ?? [];
    return condition && isPublic(condition) ? `\`${condition}…\`` : HIDDEN;
  });
}

/** Takes the cells out of an error's message. `known` are the texts that are public. */
export function withholdError<T>(error: T, known: string[]): T {
  if (!isInputError(error)) return error;
  const spans = error.message.match(COLUMN_NAMES)?.join().match(SPAN) ?? [];
  const names = spans.map((span) => span.slice(1, -1)).filter(readsAsName);
  error.message = hideSpans(error.message, madeOf([...known, ...names, error.file ?? ""]));
  return error;
}

function mapTexts<T>(value: T, change: (text: string) => string): T {
  if (typeof value === "string") return change(value) as T;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change)) as T;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, change)])) as T;
}

/** A predicted label that the truth lacks may be any text, such as an error message. */
function sortLabels(whole: Scope): { known: string[]; unknown: string[] } {
  const labels = whole.task.classes?.labels ?? [];
  const inTruth = new Set(trueClasses(whole));
  const isKnown = (label: string, code: number) => inTruth.has(code) || /^(?:-?\d|\(missing\))$/.test(label);
  return { known: labels.filter(isKnown), unknown: labels.filter((label, code) => !isKnown(label, code)) };
}

/** The findings of a reader, a task or a search, without the cells that they quote. */
export function withholdFindings(
  findings: Finding[],
  sides: AnySide[],
  whole: Scope,
  { vocabulary }: Withholding,
): Finding[] {
  const ofFiles = sides.flatMap(({ predictions, more }) => [
    predictions.source,
    ...[...Object.values(predictions.columns ?? {}), ...(more?.unread ?? [])].filter(readsAsName),
    ...Object.entries(predictions.slices ?? {}).flatMap(([name, { values }]) => [name, ...values]),
  ]);
  const metrics = whole.task.gauges.map(({ id }) => id);
  const isPublic = madeOf([...vocabulary, ...ofFiles, ...metrics, ...sortLabels(whole).known]);
  const hide = (text: string): string => hideSpans(text, isPublic);
  return findings.map(({ code, severity, plugin, title, message, doubt, remedies, chart, data, table }) => {
    const keepsTable = table?.rows.flat().every((cell) => typeof cell !== "string" || hide(cell) === cell);
    const finding = {
      ...mapTexts({ code, severity, plugin, title, message, doubt, chart }, hide),
      remedies: remedies?.filter((remedy) => hide(remedy) === remedy),
      data: mapTexts(data, (text) => (isPublic(text) ? text : HIDDEN)),
      table: keepsTable ? table : undefined,
    };
    return Object.fromEntries(Object.entries(finding).filter(([, field]) => field !== undefined)) as unknown as Finding;
  });
}

/** `hideCell` leaves only the truth's classes of a row's text. A label that the truth lacks gets a number. */
export function cellHider(whole: Scope): { aliases: Map<string, string>; hideCell(text: string): string } {
  const { known, unknown } = sortLabels(whole);
  const aliases = new Map(unknown.map((label, at) => [label, `(unknown ${at + 1})`]));
  const isOfClasses = madeOf([...known, "none"]);
  return { aliases, hideCell: (text) => aliases.get(text) ?? (isOfClasses(text) ? text : HIDDEN) };
}

/** A third party may write what it is shown without backticks, so it is shown no private text. */
export function withholdContext(context: DiagnoseContext, whole: Scope, namesColumns: boolean): DiagnoseContext {
  const { aliases } = cellHider(whole);
  const hide = (sample: Sample): Sample =>
    "labels" in sample ? { ...sample, labels: sample.labels.map((label) => aliases.get(label) ?? label) } : sample;
  const { head, base, splits, rows } = context;
  return {
    ...context,
    head: head && hide(head),
    base: base && hide(base),
    splits: Object.fromEntries(Object.entries(splits).map(([split, sample]) => [split, hide(sample)])),
    rows: rows && !namesColumns ? { ...rows, hasColumns: false, describingColumns: async () => ({}) } : rows,
  };
}

/** The evaluation with no text of a row. */
export function withholdRows(evaluation: Evaluation, whole: Scope): Evaluation {
  const { aliases, hideCell } = cellHider(whole);
  const quoted = new Map([...aliases].map(([label, alias]) => [quote(label), quote(alias)]));
  const rename = (text: string) => aliases.get(text) ?? text.replace(SPAN, (span) => quoted.get(span) ?? span);
  const hideRow = <Row extends Partial<ChangedRow>>({ text: _, marks: __, ...row }: Row) => {
    const cells = Object.entries(row).filter(([key]) => ["truth", "base", "head", "classes"].includes(key));
    return { ...row, ...mapTexts(Object.fromEntries(cells), hideCell) } as Row;
  };
  const { classes, confusion, changedRows, changedRowTotals, worstRows, gates, findings, assumed } = evaluation;
  return {
    ...evaluation,
    ...mapTexts({ classes, confusion, ...(changedRowTotals && { changedRowTotals }) }, rename),
    assumed: { ...assumed, quote: false },
    changedRows: changedRows.map(hideRow),
    ...(worstRows && { worstRows: worstRows.map(hideRow) }),
    gates: gates.map((gate) => ({ ...gate, reason: rename(gate.reason) })),
    findings: findings.map(({ code, severity, ...texts }) => ({ code, severity, ...mapTexts(texts, rename) })),
  };
}
