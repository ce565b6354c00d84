import {
  type Cell,
  InputError,
  quote,
  type TaskDefinition,
  type TaskMetric,
  type TaskRows,
  type TaskSettings,
  type TaskSetup,
} from "@predgate/core";
import { ID_NAMES, REFERENCE_NAMES, SOURCE_NAMES, TRANSLATION_NAMES } from "../files/columns.js";
import { gatherTexts } from "../files/gather.js";
import { type Choice, readOption } from "../options.js";
import { countRows } from "../row-counts.js";
import { hasUnspacedReferences } from "../scripts.js";
import { readText, tidy, trimEnd } from "../text.js";
import { BLEU_COUNTS, bleuOf, bleuOfRow, countBleu, OUTPUT_LENGTH, REFERENCE_LENGTH } from "./bleu.js";
import { CHRF_COUNTS, chrfOf, countChrf } from "./chrf.js";
import { describeLengths, describeSignature } from "./explain.js";
import { TOKENIZERS } from "./tokenize.js";

const COUNTS = [...BLEU_COUNTS, ...CHRF_COUNTS, "references"];

/** White space means nothing, except that `13a` joins a word that is hyphenated over two lines. */
function parseText(cell: Cell): string {
  const text = readText(cell);
  return text.includes("-\n") ? trimEnd(text) : tidy(text);
}

/** An empty reference beside others is dropped, since its length of 0 would excuse a short output. */
function parseReferences(cell: Cell): string[] {
  const given = (Array.isArray(cell) ? cell : [cell]).filter((item) => item !== null).map(parseText);
  if (given.length === 0) throw new InputError(`${quote(JSON.stringify(cell))} holds no reference. Give at least one.`);
  const texts = given.filter((text) => text !== "");
  return texts.length > 0 ? texts : [""];
}

function chooseTokenizer(sides: TaskRows[], settings: TaskSettings): Choice<"tokenize"> {
  const chosen = readOption(settings, "tokenize");
  if (chosen !== undefined || !sides.some(hasUnspacedReferences)) return chosen ?? "13a";
  throw new InputError(
    "The references are mostly Chinese, Japanese or Thai, where BLEU would take a whole sentence for one word. " +
      "Set the option `tokenize` to `char`, or to `none` if the texts are already split into words.",
  );
}

const METRICS = [
  { id: "bleu", title: "BLEU", of: bleuOf },
  { id: "chrf", title: "chrF", of: chrfOf },
].map(
  ({ id, title, of }): TaskMetric => ({
    id,
    title,
    better: "higher",
    scale: 100,
    gated: true,
    shown: true,
    fromTotals: ({ sums }) => of((name) => sums[name]!),
  }),
);

const readRow = (rows: TaskRows, row: number): [output: string, references: string[]] => [
  rows.cell("prediction", row) as string,
  rows.cell("label", row) as string[],
];

function showRow(rows: TaskRows, row: number): { truth: string; output: string; text?: string } {
  const [output, references] = readRow(rows, row);
  const source = rows.cell("source", row) as string | null;
  return {
    truth: references.map(tidy).join(" | ") || "(empty)",
    output: rows.missing?.[row] ? "(missing)" : tidy(output) || "(empty)",
    ...(source && { text: source }),
  };
}

function setUp(sides: TaskRows[], settings: TaskSettings): TaskSetup {
  const tokenizer = chooseTokenizer(sides, settings);
  const tokenize = TOKENIZERS[tokenizer];
  const counts = countRows(sides, COUNTS, (rows, row) => {
    const [output, references] = readRow(rows, row);
    const inWords = countBleu(tokenize(output), references.map(tokenize));
    return [...inWords, ...countChrf(output, references), references.length];
  });
  return {
    sums: COUNTS,
    metrics: METRICS,
    scorer: (rows) => ({
      score(row, tally) {
        counts.tally(rows, row, tally);
        const count = (name: string): number => counts.at(rows, row, name);
        if (count(REFERENCE_LENGTH) === 0) return Math.min(1, count(OUTPUT_LENGTH));
        return 1 - (bleuOfRow(count) + chrfOf(count)) / 200;
      },
      show: (row) => showRow(rows, row),
    }),
    explain: ({ base, head }) => [...describeLengths(base, head, counts), describeSignature(head, counts, tokenizer)],
  };
}

/** The task `translations`: sacreBLEU's corpus BLEU and chrF. */
export const TRANSLATIONS: TaskDefinition = {
  id: "translations",
  options: ["layout", "tokenize"],
  ownOptions: ["layout"],
  idNames: ID_NAMES,
  roles: {
    label: { of: "test-set", names: REFERENCE_NAMES, shape: { list: "text" }, parse: parseReferences },
    prediction: { of: "model", names: TRANSLATION_NAMES, shape: "text", parse: parseText },
    source: {
      of: "context",
      names: SOURCE_NAMES,
      shape: "text",
      optional: true,
      parse: (cell) => tidy(typeof cell === "string" ? cell : JSON.stringify(cell)),
    },
  },
  gather: gatherTexts,
  setUp,
};
