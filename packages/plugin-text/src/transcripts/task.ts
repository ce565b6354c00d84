import type { Cell, TaskDefinition, TaskMetric, TaskRows, TaskSettings, TaskSetup } from "@predgate/core";
import { ID_NAMES, REFERENCE_NAMES, TRANSCRIPT_NAMES } from "../files/columns.js";
import { gatherTexts } from "../files/gather.js";
import { readOption } from "../options.js";
import { countRows } from "../row-counts.js";
import { hasUnspacedReferences } from "../scripts.js";
import { readText, tidy } from "../text.js";
import { COUNTS, type Count, countErrors, normalise, type Rate, readPair } from "./errors.js";
import { explainErrors, suggestNormalising } from "./explain.js";
import { showTranscripts } from "./show.js";

function parseTranscript(cell: Cell, settings: TaskSettings): string {
  const text = readText(Array.isArray(cell) && cell.length === 1 ? cell[0]! : cell);
  return readOption(settings, "normalise") === "basic" ? normalise(text) : tidy(text);
}

function errorRate(id: string, title: string, errors: Count, size: Count): TaskMetric {
  return {
    id,
    title,
    better: "lower",
    fromTotals: ({ sums }) =>
      sums[size]! > 0 ? sums[errors]! / sums[size]! : { undefined: "the references hold no word" },
  };
}

function listMetrics(gated: Rate): TaskMetric[] {
  const size = gated === "wer" ? "words" : "characters";
  return [
    // Where a sentence is one word, `wer` says little.
    { ...errorRate("wer", "Word error rate", "wer", "words"), gated: gated === "wer", shown: gated === "wer" },
    { ...errorRate("cer", "Character error rate", "cer", "characters"), gated: gated === "cer", shown: true },
    errorRate("substitution_rate", "Substitution rate", "substitutions", size),
    errorRate("deletion_rate", "Deletion rate", "deletions", size),
    errorRate("insertion_rate", "Insertion rate", "insertions", size),
  ];
}

function setUp(sides: TaskRows[], settings: TaskSettings): TaskSetup {
  // The base's references decide, so that a PR cannot change which rate it is judged by.
  const rate = hasUnspacedReferences(sides[0]!) ? "cer" : "wer";
  const mayNormalise = readOption(settings, "normalise") === undefined;
  const counts = countRows(sides, COUNTS, (rows, row) => countErrors(...readPair(rows, row), rate));
  return {
    sums: [...COUNTS],
    metrics: listMetrics(rate),
    scorer: (rows) => ({
      score(row, tally) {
        counts.tally(rows, row, tally);
        return counts.at(rows, row, rate);
      },
      show: showTranscripts(rows, rate),
    }),
    explain: ({ base, head, paired }) => [
      ...(base ? explainErrors({ base, head, paired }, counts, rate) : []),
      ...(mayNormalise ? suggestNormalising(head, counts) : []),
    ],
  };
}

/** The task `transcripts`: jiwer's word and character error rates. */
export const TRANSCRIPTS: TaskDefinition = {
  id: "transcripts",
  options: ["layout", "normalise"],
  ownOptions: ["layout"],
  idNames: ID_NAMES,
  roles: {
    label: { of: "test-set", names: REFERENCE_NAMES, shape: "text", parse: parseTranscript },
    prediction: { of: "model", names: TRANSCRIPT_NAMES, shape: "text", parse: parseTranscript },
  },
  gather: gatherTexts,
  setUp,
};
