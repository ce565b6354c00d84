import { InputError, quote, type TaskSettings } from "@predgate/core";
import { parseCutoffs } from "./metrics.js";

export interface Options {
  cutoffs: number[];
  /** The least grade of a relevant document: trec_eval's `-l`. nDCG takes every grade all the same. */
  relevantFrom: number;
  /** Where either is unset, a ranking also keeps the places that the other value would give. */
  order?: "score" | "rank";
  duplicates?: "drop" | "keep";
}

function readChoice<const Value>(name: string, value: unknown, choices: Value[]): Value | undefined {
  if (value === undefined || choices.includes(value as Value)) return value as Value | undefined;
  throw new InputError(`The option ${quote(name)} is ${quote(String(value))}. Give \`${choices.join("` or `")}\`.`);
}

export function readOptions({ options }: TaskSettings): Options {
  const { "relevant-from": relevantFrom = 1 } = options;
  if (typeof relevantFrom !== "number" || !(relevantFrom > 0))
    throw new InputError(`The option \`relevant-from\` is ${quote(String(relevantFrom))}. Give a grade above 0.`);
  return {
    cutoffs: parseCutoffs(options.k),
    relevantFrom,
    order: readChoice("order", options.order, ["score", "rank"]),
    duplicates: readChoice("duplicates", options.duplicates, ["drop", "keep"]),
  };
}
