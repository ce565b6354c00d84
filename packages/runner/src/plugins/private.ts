// A third party's task reads every cell, and may write one anywhere. So none of its words on a private file are shown.
import { type Finding, InputError, isInputError, type OptionReading, quote } from "@predgate/core";

const HIDDEN = "Its words may quote a private file, so they are shown only under `quote: true`.";

export function hideError(plugin: string, what: string, error: unknown): InputError {
  const { file, line }: Partial<InputError> = isInputError(error) ? error : {};
  const place = file === undefined ? "" : ` at ${quote(file)}${line ? `, line ${line}` : ""}`;
  return new InputError(`Plugin ${quote(plugin)} stopped in ${quote(what)}${place}. ${HIDDEN}`, { file, line });
}

export function hideFinding({ code, severity, doubt }: Finding): Finding {
  const message = `The task has a finding. ${HIDDEN}`;
  return { code, severity, message, ...(doubt && { doubt: "the task has a doubt" }) };
}

const hideReading = (reading: OptionReading): OptionReading => ({
  ...reading,
  supposition: `${quote(reading.option)} is ${quote(String(reading.value))}`,
});

/** What a part of a task returned, without the words of its findings and readings, or why a metric has no value. */
export function hideWords<T>(what: string, returned: T): T {
  if (what === "explain") return (returned as Finding[]).map(hideFinding) as T;
  if (what === "secondReadings") return (returned as OptionReading[]).map(hideReading) as T;
  const hasReason = typeof (returned as { undefined?: unknown } | null)?.undefined === "string";
  return hasReason ? ({ undefined: "the task gives no value" } as T) : returned;
}
