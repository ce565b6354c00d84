// Tells `init` which files hold transcripts or translations, and in which layout.
import { type FileGlance, type Glance, quote, type Recognition } from "@predgate/core";
import { ID_NAMES, REFERENCE_NAMES, SOURCE_NAMES, TRANSCRIPT_NAMES } from "./files/columns.js";
import { splitKaldi, splitTrn } from "./files/lines.js";
import { isPlainText } from "./files/plain.js";
import type { Choice } from "./options.js";
import { isMostlyUnspaced } from "./scripts.js";
import { isBlank, splitWords } from "./text.js";

type Task = "transcripts" | "translations";

interface Found {
  kind: string;
  /** The task that the files point to. Without one, the references' spelling decides. */
  task?: Task;
  layout?: Choice<"layout">;
  references: string[];
}

const isMost = <T>(items: T[], test: (item: T) => boolean): boolean => 2 * items.filter(test).length > items.length;
const textLines = ({ lines }: FileGlance): string[] => lines.filter((line) => !isBlank(line) && !line.startsWith(";;"));

/** Whether the lines are sentences, and not labels, numbers or the fields of another task. */
function isProse(texts: string[]): boolean {
  const isSentence = (text: string): boolean => splitWords(text).filter((word) => /\p{L}{2}/u.test(word)).length > 2;
  const areVaried = 2 * new Set(texts).size > texts.length;
  return (
    areVaried && (isMost(texts, isSentence) || (isMostlyUnspaced(texts) && isMost(texts, ({ length }) => length > 5)))
  );
}

function findLayout(lines: string[]): Choice<"layout"> {
  const areIds = (ids: (string | undefined)[]): boolean =>
    new Set(ids).size === ids.length && ids.every((id) => id !== undefined && /^\S*[\d_-]\S*$/.test(id));
  if (areIds(lines.map((line) => splitTrn(line)?.id))) return "trn";
  return areIds(lines.map((line) => splitKaldi(line).id)) ? "kaldi" : "lines";
}

function findPlainText({ predictions, truth }: Glance, isNamed: boolean): Found | undefined {
  if (!isPlainText(predictions) || (truth && !isPlainText(truth))) return undefined;
  const lines = textLines(truth ?? predictions);
  const layout = findLayout(lines);
  const references = lines.map((line) => {
    if (layout === "lines") return line;
    return (layout === "trn" ? splitTrn(line)! : splitKaldi(line)).text;
  });
  if (lines.length === 0 || !(isNamed || isProse(references))) return undefined;
  if (layout === "lines") return { kind: "a text a line", layout, references };
  const kind = layout === "trn" ? "sclite's transcripts" : "Kaldi's transcripts";
  return { kind, task: "transcripts", layout, references };
}

function findTable({ predictions, truth = predictions }: Glance, isNamed: boolean): Found | undefined {
  const references = truth.cells(REFERENCE_NAMES, "label").flat().map(String);
  const has = (...names: string[]): boolean => (predictions.find(names) ?? truth.find(names)) !== undefined;
  const kind = "texts and their references";
  if (references.length === 0) return undefined;
  if (isNamed) return { kind, references };
  // Natural language inference has a `hypothesis` too, and many a classifier has `text` beside its labels.
  const hasOtherOutput =
    !predictions.find(["output", "prediction"]) && predictions.find([], "prediction") !== undefined;
  if (!truth.find(REFERENCE_NAMES) || has("premise", "label", "labels", "question") || hasOtherOutput) return undefined;
  const outputs = predictions.cells(TRANSCRIPT_NAMES);
  const areTexts = outputs.every((cell) => cell === null || typeof cell === "string");
  // Commands and single words are no prose, so there the names alone must tell.
  const isNamedSo = has(...ID_NAMES) || (has("reference") && has("hypothesis"));
  if (outputs.length === 0 || !areTexts || !(isNamedSo || isProse(outputs.map(String)))) return undefined;
  if (has("translation") || (has(...SOURCE_NAMES) && has("hypothesis")))
    return { kind, task: "translations", references };
  if (has("transcript", "pred_text", ...ID_NAMES)) return { kind, task: "transcripts", references };
  if (!has("hypothesis")) return undefined;
  return { kind, references, ...(has("references") && { task: "translations" }) };
}

/** Speech is mostly scored without punctuation, and translation with it. */
const guessTask = (references: string[]): Task =>
  isMost(references, (text) => /[.!?。！？؟।]\P{L}*$/u.test(text.slice(-10))) ? "translations" : "transcripts";

export function recogniseTexts(glance: Glance): Recognition | undefined {
  const named = (["transcripts", "translations"] as const).find((task) => task === glance.settings.task);
  const found = findPlainText(glance, named !== undefined) ?? findTable(glance, named !== undefined);
  if (!found) return undefined;
  const { kind, layout, references } = found;
  const task = named ?? found.task ?? guessTask(references);
  const needsTokenizer = task === "translations" && isMostlyUnspaced(references);
  const options = { ...(layout && { layout }), ...(needsTokenizer && { tokenize: "char" }) };
  const settings = { task, ...(Object.keys(options).length > 0 && { "task-options": options }) };
  if (layout && !glance.truth) return { kind, settings, refusal: "Name the file of references with `--truth`." };
  const other = task === "transcripts" ? "translations" : "transcripts";
  const doubt = `The texts are taken for ${task}. If they are ${other}, pass ${quote(`--task ${other}`)}.`;
  return { kind, settings, notes: (named ?? found.task) ? [] : [doubt] };
}
