import { measureTask, type TaskDefinition, type WeightOptions } from "@predgate/core";
import type { Choice } from "./options.js";
import { TRANSCRIPTS } from "./transcripts/task.js";
import { TRANSLATIONS } from "./translations/task.js";

export interface TranscriptOptions extends WeightOptions {
  /** `basic` lowers the case and deletes punctuation first. */
  normalise?: Choice<"normalise">;
}

export interface BleuOptions extends WeightOptions {
  /** Default `13a`. Chinese, Japanese and Thai need it set. */
  tokenize?: Choice<"tokenize">;
}

/** For each output, one reference or a list of them. */
export type References = ArrayLike<string | readonly (string | null)[]>;
type Texts = ArrayLike<string>;

function measure(task: TaskDefinition, label: References, prediction: Texts, { weights, ...options }: WeightOptions) {
  return measureTask(task, { label, prediction }, { weights, options }).metrics;
}

/** All word edits over all reference words, or `null` if there is no such word: `wer(["a b"], ["a c"])` is 0.5. */
export function wer(references: Texts, hypotheses: Texts, options: TranscriptOptions = {}): number | null {
  return measure(TRANSCRIPTS, references, hypotheses, options).wer!;
}

/** All character edits over all reference characters, or `null` if there is no such character. */
export function cer(references: Texts, hypotheses: Texts, options: TranscriptOptions = {}): number | null {
  return measure(TRANSCRIPTS, references, hypotheses, options).cer!;
}

/** Corpus BLEU, from 0 to 100. */
export function bleu(references: References, outputs: Texts, options: BleuOptions = {}): number {
  return measure(TRANSLATIONS, references, outputs, options).bleu!;
}

/** Corpus chrF, from 0 to 100. It reads characters, so it needs no tokenizer in any script. */
export function chrf(references: References, outputs: Texts, { weights }: WeightOptions = {}): number {
  const options: BleuOptions = { weights, tokenize: "none" };
  return measure(TRANSLATIONS, references, outputs, options).chrf!;
}
