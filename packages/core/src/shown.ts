// How a row is shown. All of it is plain data, which the reports escape.

/** `worse` is a fault or a loss, `better` a gain, and `differs` neither. */
export type Tone = "worse" | "better" | "differs";

/** Text, or its pieces in order. Reports highlight a piece with a `mark`, and cut long text around it. */
export type MarkedText = string | (string | { text: string; mark: Tone })[];

/** A marked stretch of a text, in UTF-16 units. */
export type TextMark = [start: number, end: number, tone: Tone];
