// SQuAD's normalising makes `-2.5` equal `25`. Where the PR gains by that, the answers are also compared strictly.
import { InputError, quote, type TaskDefinition, type TaskRows, type TaskSettings } from "@predgate/core";
import { readAnswer, readReferences } from "./rows.js";
import { scoreAnswer } from "./score.js";
import type { Normalise } from "./tokens.js";

/** A currency, a percent sign or a separator of thousands may be left out without changing the answer. */
const HARMLESS = /[$%]|(?<=\d),(?=\d{3}(?!\d))/g;
const MAY_MATTER = /[#&+/<=>@\\^|~]|[-.,:*]\d/;

export function readNormalise({ options: { normalise = "squad" } }: TaskSettings): Normalise {
  if (normalise === "squad" || normalise === "strict") return normalise;
  throw new InputError(`The option \`normalise\` is ${quote(String(normalise))}. Give \`squad\` or \`strict\`.`);
}

/** How many answers owe some of their score to a sign, symbol or decimal point that was taken away. */
function countFlattered(rows: TaskRows): number {
  let count = 0;
  for (let row = 0; row < rows.length; row++) {
    const texts = [readAnswer(rows, row), ...readReferences(rows, row)];
    if (!texts.some((text) => MAY_MATTER.test(text))) continue;
    const [answer, ...references] = texts.map((text) => text.replace(HARMLESS, ""));
    if (scoreAnswer(references, answer!, "strict").f1 < scoreAnswer(references, answer!, "squad").f1) count++;
  }
  return count;
}

export const secondReadings: NonNullable<TaskDefinition["secondReadings"]> = ({ base, head }, { options }) => {
  const flattered = options.normalise === undefined ? countFlattered(head) : 0;
  if (flattered === 0 || flattered <= countFlattered(base)) return [];
  const supposition = "signs, symbols and the punctuation inside numbers count";
  return [{ option: "normalise", value: "strict", otherwise: "squad", supposition }];
};
