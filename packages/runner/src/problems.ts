import { InputError, quote, quoteList } from "@predgate/core";
import type { core, ZodMiniType } from "zod/mini";

const TYPES: Record<string, string> = {
  string: "text",
  boolean: "`true` or `false`",
  array: "a list",
  object: "a mapping of keys to values",
  record: "a mapping of keys to values",
};

/** What a schema's issue asks for, as the end of a sentence. Pass it as `error` when parsing. */
export function requirement(issue: core.$ZodRawIssue): string {
  if (issue.code === "invalid_value")
    return `must be one of ${quoteList(issue.values.map(String)).replace(" and ", " or ")}`;
  if (issue.code === "invalid_type") return `must be ${TYPES[issue.expected] ?? `a ${issue.expected}`}`;
  return "is not valid";
}

/** "`beta` is `x`, but must be a number", for an issue parsed with `reportInput`. */
export function describeIssue({ path, input, message }: core.$ZodIssue, whole: string): string {
  const key = path.findLast((step) => typeof step === "string");
  const subject = key === undefined ? whole : typeof path.at(-1) === "number" ? `An item of ${quote(key)}` : quote(key);
  if (input === undefined) return `${subject} is missing, and ${message}.`;
  if (input === null || input === "")
    return `${subject} is empty, but ${message.replace("must not be empty", "needs a value")}.`;
  return typeof input === "object" || typeof input === "function"
    ? `${subject} ${message}.`
    : `${subject} is ${quote(String(input))}, but ${message}.`;
}

/** Whether a form was refused for its type alone, so that the user cannot have meant it. */
function isOtherType({ code, path }: core.$ZodIssue): boolean {
  return path.length === 0 && (code === "invalid_type" || code === "invalid_value");
}

/** The issue to report. An unknown key explains the others, and of several forms the one that was meant says most. */
export function firstIssue(issues: core.$ZodIssue[]): core.$ZodIssue {
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0]!;
  if (issue.code !== "invalid_union" || typeof issue.input !== "object") return issue;
  const meant = issue.errors.find((form) => !form.some(isOtherType));
  if (!meant) return issue;
  const inner = firstIssue(meant);
  return { ...inner, path: [...issue.path, ...inner.path] };
}

/** What a schema makes of a value. If it does not fit, the error is `opening` and then a sentence on the fault. */
export function validate<T>(schema: ZodMiniType<T>, value: unknown, whole: string, opening = ""): T {
  const parsed = schema.safeParse(value, { error: requirement, reportInput: true });
  if (parsed.success) return parsed.data;
  throw new InputError(opening + describeIssue(firstIssue(parsed.error.issues), whole));
}
