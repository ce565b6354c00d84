// What a column's name says about its content. A name may be a dotted path, in any case and with any separator.

const RESULT_WORDS = new Set(
  `label labels truth groundtruth gt gold target targets actual expected reference references answer answers y
  prediction predictions pred preds predicted predict forecast yhat output outputs response responses completion
  generation generated reply hypothesis transcript translation summary decision verdict flagged guess retrieved segmentation
  caption transcription completions generations hypotheses hyp extracted extraction result
  score scores prob probs proba probability probabilities confidence logit logits grade rating reward judge similarity
  accuracy acc recall bleu rouge chrf ndcg iou dice faithfulness groundedness relevance relevancy correctness
  helpfulness coherence fluency toxicity hallucination`.split(/\s+/),
);

const CALLS = /^(?:tool|function) calls?\b/;

const STATUS_WORDS = new Set(
  "status state error errors err exception failure failed success reason outcome timeout".split(" "),
);

const TIME_WORDS = new Set("latency duration elapsed runtime time ttft tpot ms seconds secs".split(" "));

const COST_WORDS = new Set([
  ...TIME_WORDS,
  ...`cost usd tokens loss error errors err failures perplexity ppl mae mape smape mse rmse wer cer nll logloss brier ece
  toxicity hallucination hallucinations`.split(/\s+/),
]);

/** These turn a cost into a merit, as in `error_free` and `tokens_per_sec`. */
const TURNED = /\b(?:no|non|free|without|saved|savings|on time|per (?:s|sec|second))\b/;

/** `response_id` and `output_tokens` are about an output, and are not one. `predicted_time` is one. */
const ABOUT = / (?:id|uuid|at|timestamp|ms|latency|tokens|total|count|length|cost|version|model)$|(?<!ed|actual) time$/;

function spellOut(name: string): string {
  const words = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").match(/\p{L}+/gu) ?? [];
  return words.join(" ").toLowerCase();
}

function hasWord(name: string, words: Set<string>): boolean {
  const spelt = spellOut(name);
  return spelt.split(" ").some((word) => words.has(word));
}

/** Whether it is the name of a truth, an output or a score. */
export const namesResult = (name: string): boolean =>
  (hasWord(name, RESULT_WORDS) || CALLS.test(spellOut(name))) && !ABOUT.test(spellOut(name));

export const namesStatus = (name: string): boolean => hasWord(name, STATUS_WORDS) && !ABOUT.test(spellOut(name));

export const namesCost = (name: string): boolean => hasWord(name, COST_WORDS) && !TURNED.test(spellOut(name));

export const namesDuration = (name: string): boolean => hasWord(name, TIME_WORDS);

/** Whether a number under this name, if it is the same in every row, says which run this is. */
export const namesRun = (name: string): boolean =>
  /\b(?:run|seed|version|build|commit|step|epoch|checkpoint|id|timestamp|at)\b/.test(spellOut(name));

export const namesMoment = (name: string): boolean => /\b(?:timestamp|ts|time|at|created)$/.test(spellOut(name));

/** Whether a key or header reads as a name. One such as `MRN-48007` or an address is data. */
export const readsAsName = (key: string): boolean =>
  /^[\p{L}_.][\p{L}\p{N}_. -]{0,59}$/u.test(key) && !/\d{3}|(?: .*){3}/.test(key);
