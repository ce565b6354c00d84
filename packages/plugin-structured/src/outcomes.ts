// What both tasks share: a row is a list of outcomes, each a true item, a predicted item or a pair of them.
import type { TaskRows } from "@predgate/core";

/** A field's leaf, or a tool call. Its label is its class. */
export interface Item {
  label: string;
  /** Its value, or its arguments, in one spelling. */
  text: string;
}

export interface Outcome {
  /** `right`, or the task's name for the fault. */
  kind: string;
  truth?: Item;
  output?: Item;
  /** The parts that are wrong, such as a call's arguments. */
  parts?: string[];
}

export interface Verdict {
  outcomes: Outcome[];
  /** Whether the prediction, or some of it, could not be read. */
  isInvalid: boolean;
  /** What was written, where that is in no outcome. */
  unread?: string;
}

/** What a task makes of one row. */
export type Judge = (rows: TaskRows, row: number) => Verdict;

/** Starts the cell of a prediction that does not parse, before its text. JSON never starts so. */
export const UNPARSED = "!";

export const readCell = (rows: TaskRows, role: "label" | "prediction", row: number): string =>
  rows.cell(role, row) as string;

/** A prediction that is missing, or does not parse, holds nothing. */
export const isUnread = (cell: string): boolean => cell === "" || cell.startsWith(UNPARSED);

export const labelOf = ({ truth, output }: Outcome): string => (truth ?? output)!.label;
