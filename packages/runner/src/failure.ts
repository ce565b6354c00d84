import { isInputError, messageOf, quote, type Result, type ResultError } from "@predgate/core";
import { resultOf } from "@predgate/core/internal";

export function describeError(error: unknown): ResultError {
  if (["ENOSPC", "EDQUOT"].includes((error as { code?: string } | null)?.code ?? ""))
    return { message: "The disk is full. Free some space, or set `TMPDIR` to a folder on another disk." };
  if (!isInputError(error))
    return { message: `predgate stopped on a fault of its own: ${quote(messageOf(error), 400)}. Please report it.` };
  const { message, file, line } = error;
  return { message, ...(file !== undefined && { file }), ...(line !== undefined && { line }) };
}

/** An error still gives a result, so that a report can replace an earlier green one. */
export function orError(work: () => Promise<Result>): Promise<Result> {
  return work().catch((error) => resultOf([], [describeError(error)]));
}
