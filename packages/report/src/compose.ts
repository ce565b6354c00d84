import { quote, type Result, type ResultError } from "@predgate/core";
import {
  type Block,
  type Document,
  type Format,
  fold,
  list,
  type Mark,
  MOST_ROWS,
  note,
  paragraph,
  table,
} from "./document.js";
import { acceptance, type Branch } from "./sections/acceptance.js";
import { evaluationBlocks } from "./sections/evaluation.js";
import { isWarning, untouchedBlocks } from "./sections/findings.js";
import { findMetric, metricTitle } from "./sections/gates.js";
import { transition, value } from "./sections/numbers.js";
import { resultVerdict } from "./sections/several.js";
import { bySeverity, evaluationVerdict, type Verdict } from "./sections/verdict.js";
import { type View, viewEvaluation } from "./sections/view.js";
import { omission } from "./spans.js";

type Judged = Verdict & { view: View };

/** The comment's marks are pictures, which need a word beside them. The other formats' marks are words already. */
const OUTCOMES = new Map<Mark, string>([
  ["fail", "Failed"],
  ["accepted", "Accepted"],
  ["warn", "Passed with a warning"],
  ["pass", "Passed"],
]);

function errorBlocks({ errors, evaluations }: Result, limit: number): Block[] {
  const named = errors.length + evaluations.length > 1;
  const describe = ({ message, evaluation }: ResultError): Block[] => {
    const [first = "", ...rest] = message.split("\n").filter((line) => line.trim() !== "");
    const lead = named && evaluation !== undefined && { lead: `${quote(evaluation, 40)}:` };
    return [{ ...paragraph(first), ...lead }, ...list(rest, limit, (line) => line.replace(/^\s*- /, ""))];
  };
  const more = errors.length > limit ? [note(omission(errors.length - limit))] : [];
  return [...errors.slice(0, limit).flatMap(describe), ...more];
}

function describeOutcome({ mark, view: { evaluation, format } }: Judged): string {
  if (evaluation.mode === "no-baseline") return evaluation.gates[0]?.status === "skipped" ? "Skipped" : "No baseline";
  if (evaluation.unchanged && mark !== "fail") return "Predictions unchanged";
  if (evaluation.untouched && mark === "pass") return "Not touched by this PR";
  if (mark === "info") return "Measured";
  return format === "comment" ? (OUTCOMES.get(mark) ?? "") : "";
}

function listFigures({ evaluation, leading }: View): string {
  const figures = leading.slice(0, 2).map((id) => {
    const metric = findMetric(evaluation, id)!;
    // Against a pinned baseline an untouched evaluation can differ, but not through this PR.
    const figure = evaluation.untouched ? value(metric.head) : transition(metric, metric.better).text;
    return `${metricTitle(evaluation, id)} ${figure}`;
  });
  return figures.join(", ");
}

function overview(judged: Judged[]): Block[] {
  return table(judged, judged.length, [
    { title: "Evaluation", align: "left", cell: ({ view }) => quote(view.evaluation.name, 40) },
    { title: "Outcome", align: "left", cell: (each) => ({ mark: each.mark, text: describeOutcome(each) }) },
    { title: "Metrics", align: "left", cell: ({ view }) => listFigures(view) },
  ]);
}

/** One evaluation among several. One that did not change gets none, and outside the page one that passed is folded. */
function section({ view, mark, text }: Judged, headline: string): Block[] {
  const { unchanged, untouched } = view.evaluation;
  if (mark === "pass" && (unchanged || untouched)) return [];
  const name = quote(view.evaluation.name, 40);
  const blocks = untouched && view.format !== "page" ? untouchedBlocks(view) : evaluationBlocks(view, []);
  const quiet = (mark === "pass" || mark === "info") && !view.evaluation.findings.some(isWarning);
  if (quiet && view.format !== "page") return fold(`Details of ${name}`, "note", blocks);
  const title = `${name}: ${text}`;
  return [{ type: "heading", level: 2, mark, text: title === headline ? name : title }, ...blocks];
}

/** Says everything once, for one format to draw. */
export function compose(result: Result, format: Format, branch?: Branch): Document {
  const { evaluations, errors } = result;
  const views = evaluations.map((evaluation) => viewEvaluation(evaluation, format));
  const judged = views.map((view) => ({ ...evaluationVerdict(view.evaluation, view.raised), view }));
  const { mark, text } = resultVerdict(result, judged);
  const passed = result.verdict === "pass" && evaluations.some(({ gates }) => gates.length > 0);
  const opening: Document = [
    { type: "heading", level: 1, mark, text, passed },
    ...errorBlocks(result, MOST_ROWS[format]),
  ];
  if (views.length === 1 && errors.length === 0) {
    const [view] = views as [View];
    if (!view.evaluation.untouched || format === "page")
      return [...opening, ...evaluationBlocks(view, acceptance(evaluations, branch))];
    const figures = mark === "pass" && listFigures(view);
    return [{ ...opening[0], text: figures ? `${text}: ${figures}` : text }, ...untouchedBlocks(view)];
  }
  const worstFirst = judged.toSorted(bySeverity);
  const sections = worstFirst.flatMap((each) => section(each, text));
  return [...opening, ...overview(worstFirst), ...acceptance(evaluations, branch), ...sections];
}
