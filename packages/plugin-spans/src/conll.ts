// Tells a CoNLL file from a table, and makes a row of each sentence.
import { type Gathering, plural, quote, type TaskFile } from "@predgate/core";
import { type Layout, NOT_A_TOKEN, readSentences, type Sentence } from "./conll-lines.js";
import { readOptions } from "./options.js";
import { isTag } from "./tags.js";

const SAMPLED_LINES = 200;
const CONLL_NAME = /\.(?:conll\w*|iob2?|bio)(?:\.gz)?$/i;
const TABLE_NAME = /\.(?:csv|jsonl?|ndjson)(?:\.gz)?$/i;
const PREDICTION_HEADING = /^(?:y_)?pred/i;
const TAG_HEADING = /^(?:y_)?(?:pred|tag|label|ner|gold|true)/i;

const CONFIDENCE = /^\d(?:[.,]\d+)?(?:e[-+]?\d+)?$/i;

interface Line {
  number: number;
  fields: string[];
}

function sampleLines({ opening }: TaskFile): Line[] {
  return opening.split(/\r*\n|\r/, SAMPLED_LINES).flatMap((line, index) => {
    const text = line.trim();
    if (text === "" || NOT_A_TOKEN.test(text)) return [];
    return [{ number: index + 1, fields: text.split(text.includes("\t") ? /\s*\t\s*/ : / +/) }];
  });
}

/** Whether a number from 0 to 1 follows a tag on the lines, but for a heading. Whole numbers alone may be tags' ids. */
function endInConfidences(lines: Line[]): boolean {
  const fits = lines.map(({ fields }) => fields.length > 2 && isTag(fields.at(-2)!) && CONFIDENCE.test(fields.at(-1)!));
  const hasFraction = lines.some(({ fields }) => /[.,]/.test(fields.at(-1)!));
  // The opening may end in the middle of a line.
  return hasFraction && fits.includes(true) && fits.slice(1, -1).every(Boolean);
}

function isConll(file: TaskFile, tagNames: string[] | undefined): boolean {
  if (!TABLE_NAME.test(file.name) && endInConfidences(sampleLines(file))) return true;
  const endsInTag = sampleLines(file).map(({ fields }) => {
    const last = fields.at(-1)!;
    return (isTag(last) && !/[\s,]/.test(last)) || (tagNames !== undefined && /^\d+$/.test(last));
  });
  if (endsInTag[0] || CONLL_NAME.test(file.name)) return true;
  return !TABLE_NAME.test(file.name) && 2 * endsInTag.filter(Boolean).length >= Math.max(1, endsInTag.length);
}

function findLayout(file: TaskFile, tagColumns: 1 | 2, tagNames: string[] | undefined): Layout {
  const lines = sampleLines(file);
  if (lines.some(({ fields }) => fields.length > 3) && lines.every(({ fields }) => fields.every(isTag))) {
    const fix = "Write a token a line, with a blank line after each sentence, or save lists of tags as JSON Lines.";
    throw file.errorAt(lines[0]!.number, `each line holds the tags of a whole sentence. ${fix}`);
  }
  const [first] = lines;
  // Where a line has room for both tags, a heading must show that the predicted one comes last.
  const heading = tagColumns === 1 && first && first.fields.length <= 2 ? TAG_HEADING : PREDICTION_HEADING;
  const hasConfidence = endInConfidences(lines);
  const isHeader = first && heading.test(first.fields.at(hasConfidence ? -2 : -1) ?? "");
  return { tagColumns, tagNames, hasConfidence, headerLine: isHeader ? first.number : 0 };
}

async function listSentences(file: TaskFile, tagNames: string[] | undefined): Promise<Sentence[]> {
  const batches: Sentence[][] = [];
  for await (const batch of readSentences(file, findLayout(file, 1, tagNames))) batches.push(batch);
  return batches.flat();
}

/** Where a sentence is, with what its lines hold beside the tokens and tags. */
function describeOrigin({ line, middle, confidences }: Sentence, truth?: Sentence): Parameters<Gathering["add"]>[1] {
  const digest = middle + (truth?.middle ?? 0);
  return {
    line,
    columns: digest === 0 ? undefined : { "middle columns": `digest ${digest}` },
    unread: confidences === 0 ? undefined : { prediction: { score: confidences } },
  };
}

async function joinFiles({ predictions, add }: Gathering, truth: TaskFile, tagNames: string[] | undefined) {
  const expected = await listSentences(truth, tagNames);
  const fix = "Predict on the truth's own tokens and sentences, in the same order.";
  let count = 0;
  for await (const batch of readSentences(predictions, findLayout(predictions, 1, tagNames))) {
    for (const sentence of batch) {
      const { line, last, text } = sentence;
      const match = expected[count++];
      if (!match) {
        const message = `the truth ${quote(truth.name)} ends before this sentence, after ${plural(count - 1, "sentence")}.`;
        throw predictions.errorAt(line, `${message} ${fix}`);
      }
      if (match.last.length !== last.length) {
        const other = `the one at line ${match.line} of ${quote(truth.name)} has ${match.last.length}`;
        throw predictions.errorAt(line, `this sentence has ${plural(last.length, "token")}, but ${other}. ${fix}`);
      }
      add({ label: match.last, prediction: last, text: match.text || text }, describeOrigin(sentence, match));
    }
  }
  if (count < expected.length) {
    const other = `the truth ${quote(truth.name)} has ${expected.length}`;
    throw predictions.errorAt(undefined, `it has ${plural(count, "sentence")}, but ${other}. ${fix}`);
  }
}

export async function gatherSentences(files: Gathering): Promise<boolean> {
  const { predictions, truth, settings, add } = files;
  const { tagNames } = readOptions(settings.options);
  const isOurs = isConll(predictions, tagNames);
  if (truth && isConll(truth, tagNames) !== isOurs) {
    const [conll, other] = isOurs ? [predictions, truth] : [truth, predictions];
    const message = `its lines do not end in a tag such as \`O\` or \`B-PER\`, as those of ${quote(conll.name)} do.`;
    throw other.errorAt(undefined, `${message} Save the truth and the predictions in the same form.`);
  }
  if (!isOurs) return false;
  if (truth) {
    await joinFiles(files, truth, tagNames);
    return true;
  }
  for await (const batch of readSentences(predictions, findLayout(predictions, 2, tagNames))) {
    for (const sentence of batch) {
      add({ label: sentence.beforeLast, prediction: sentence.last, text: sentence.text }, describeOrigin(sentence));
    }
  }
  return true;
}
