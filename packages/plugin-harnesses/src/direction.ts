// Which way a measure is better, where its name leaves no doubt.

export type Better = "higher" | "lower" | "same";

const wordSet = (words: string): Set<string> => new Set(words.split(" "));

/** These mean the same after any other word, as in `tool_call_accuracy`. */
const METRICS = wordSet(
  "acc accuracy precision recall f1 bleu rouge rougel rougelsum chrf meteor ndcg mrr faithfulness groundedness " +
    "relevance relevancy correctness helpfulness coherence fluency adherence",
);
/** These do not: an `attack_success` is bad. */
const MERITS = wordSet("pass passed passes success correct match em mc judge rating grade reward quality faithful");
const FAULTS = wordSet("loss error errors failed failure wer cer ter mae mse rmse brier perplexity");
const COSTS = wordSet("latency cost price duration elapsed runtime time ms seconds usd tokens");
const HARMS = /^(toxic|harm|malicious|hallucinat|bias|stereotyp|risk|refus|attack|jailbr|leak|unsafe|violat|noise)/;
const NEUTRAL = wordSet(
  "score rate is has was mean avg total overall final answer response test tests task llm human exact string norm " +
    "at k word char character log abs absolute squared",
);
/** These turn a name around. */
const TWISTS = wordSet("no not non without free per false un inverse neg negative drop gap diff delta miss saved left");

const wordsOf = (id: string): string[] => id.split("_").map((word) => word.replace(/^(rouge|mc|bleu)\d$/, "$1"));
const isMerit = (word: string): boolean => METRICS.has(word) || MERITS.has(word);

/** Time and money vary from run to run, whatever the model does. */
export function isCost(id: string): boolean {
  const words = wordsOf(id);
  return words.some((word) => COSTS.has(word)) && !words.some((word) => isMerit(word) || FAULTS.has(word));
}

/** Whether the name is that of a score or a cost, in either direction. */
export function namesAMeasure(id: string): boolean {
  const isSign = (word: string): boolean =>
    isMerit(word) || FAULTS.has(word) || COSTS.has(word) || HARMS.test(word) || /score$|^similarity$/.test(word);
  return wordsOf(id).some(isSign);
}

export function directionOf(id: string): Better {
  const words = wordsOf(id.replace(/_with(out)?_reference$/, "").replace(/^non_llm_/, ""));
  if (words.some((word) => TWISTS.has(word) || HARMS.test(word))) return "same";
  if (isCost(id)) return "lower";
  const meant = words.filter((word) => !NEUTRAL.has(word) && !/^\d*$/.test(word));
  if (meant.length === 0) return "same";
  if (meant.some((word) => FAULTS.has(word))) return meant.every((word) => FAULTS.has(word)) ? "lower" : "same";
  return meant.some((word) => METRICS.has(word)) || meant.every(isMerit) ? "higher" : "same";
}
