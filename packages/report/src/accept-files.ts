// An `accept` entry as YAML: in a list for `predgate.yml`, or as a file of its own.
import type { Acceptance, Evaluation, Result } from "@predgate/core";
import { isNumber } from "./sections/numbers.js";

export const PLACEHOLDER = "Say here why this change is intended";

const PLAIN = /^(?!(?:true|false|null|yes|no|on|off|y|n)$)[a-z][\w.-]*$/i;

/** YAML allows a key without the `?` mark up to 1,024 characters. */
const LONGEST_KEY = 1000;

/** A YAML string that reads back the same, and holds nothing that could end a fence or steer a terminal or log. */
function scalar(text: string): string {
  if (PLAIN.test(text) || text === PLACEHOLDER) return text;
  const unicode = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text).replace(/[`#\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}\ufeff\ufffe\uffff]/gu, unicode);
}

function mapping(name: string, values: [string, number | null][]): string[] {
  const lines = values.flatMap(([gate, number]) => {
    const key = scalar(gate);
    const value = isNumber(number) ? number : "null";
    return key.length > LONGEST_KEY ? [`  ? ${key}`, `  : ${value}`] : `  ${key}: ${value}`;
  });
  return lines.length > 0 ? [`${name}:`, ...lines] : [`${name}: {}`];
}

/** All of an entry but its reason. */
export function entryLines({ evaluation, digest, predictions, reference, sequence, worst }: Acceptance): string[] {
  const texts = Object.entries({ evaluation, digest, predictions, reference }).filter(([, text]) => text !== undefined);
  return [
    ...texts.map(([key, text]) => `${key}: ${scalar(String(text))}`),
    ...(isNumber(sequence) ? [`sequence: ${sequence}`] : []),
    ...mapping("worst", Object.entries(worst)),
  ];
}

/** What each accepted value was on the base, or on the reference. */
function listBefore({ acceptance, gates }: Evaluation): [string, number][] {
  return gates.flatMap(({ name, base }): [string, number][] =>
    Object.hasOwn(acceptance!.worst, name) && isNumber(base) ? [[name, Number(base.toPrecision(6))]] : [],
  );
}

export interface AcceptFile {
  evaluation: string;
  /** From the working directory. */
  path: string;
  text: string;
}

/** A short name that differs for each entry. */
function hash(text: string): string {
  let sum = 0;
  for (const character of text) sum = (Math.imul(sum, 31) + character.codePointAt(0)!) >>> 0;
  return sum.toString(16).padStart(8, "0");
}

/** The files that accept the failed gates of a result from `check`, one for each evaluation. */
export function acceptFiles({ evaluations }: Pick<Result, "evaluations">, reason = PLACEHOLDER): AcceptFile[] {
  return evaluations.flatMap((evaluation) => {
    if (!evaluation.acceptance) return [];
    const entry = entryLines(evaluation.acceptance);
    const before = listBefore(evaluation);
    // A reason is for people to read, so it keeps the marks that are safe in a file.
    const readable = scalar(reason).replace(/\\(?:\\|u00(23|60))/g, (all, code) =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : all,
    );
    const lines = [
      "version: 1",
      ...entry,
      ...(before.length > 0 ? mapping("before", before) : []),
      `reason: ${readable}`,
    ];
    const name = String(evaluation.acceptance.evaluation);
    const stem =
      name
        .toLowerCase()
        .match(/[a-z\d]+/g)
        ?.join("-")
        .slice(0, 40) ?? "entry";
    return {
      evaluation: name,
      path: `.predgate/accept/${stem}-${hash(entry.join())}.yml`,
      text: `${lines.join("\n")}\n`,
    };
  });
}
