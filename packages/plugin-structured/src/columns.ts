export const TRUTH_NAMES = ["expected", "expected_output"];
/** Beside a raw `response`, a `prediction` is what the user's own code made of it. */
export const OUTPUT_NAMES = ["prediction", "output", "response", "actual_output"];

export const TRUE_CALL_NAMES = ["expected_tool_calls", "expected_calls", ...TRUTH_NAMES];
/** Beside `tool_calls`, an `output` is the reply's text. */
export const CALL_NAMES = ["predicted_tool_calls", "tool_calls", ...OUTPUT_NAMES];
