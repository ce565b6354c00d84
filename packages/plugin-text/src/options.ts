import { InputError, quote, quoteList, suggestion, type TaskSettings } from "@predgate/core";

const CHOICES = {
  layout: ["lines", "kaldi", "trn"],
  normalise: ["basic", "none"],
  tokenize: ["13a", "char", "none"],
} as const;

export type Choice<Name extends keyof typeof CHOICES> = (typeof CHOICES)[Name][number];

/** The value of one option, or `undefined` where it is not set. */
export function readOption<Name extends keyof typeof CHOICES>(
  { options }: Pick<TaskSettings, "options">,
  name: Name,
): Choice<Name> | undefined {
  const value = options[name];
  const choices: readonly string[] = CHOICES[name];
  if (value === undefined || choices.includes(value as string)) return value as Choice<Name> | undefined;
  const given = String(value);
  throw new InputError(
    `The option ${quote(name)} is ${quote(given)}, but its choices are ${quoteList(choices)}.${suggestion(given, choices)}`,
  );
}
