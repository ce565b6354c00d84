import type { TaskDefinition, TaskMetric } from "@predgate/core";
import { CALL_NAMES, TRUE_CALL_NAMES } from "../columns.js";
import { OPTIONS, readOptions } from "../options.js";
import { UNPARSED } from "../outcomes.js";
import { showScalar } from "../scalars.js";
import { setUpTask } from "../set-up.js";
import type { Value } from "../values.js";
import type { Wording } from "../wording.js";
import { parseCalls, parseTrueCalls } from "./cells.js";
import { judgeCalls } from "./judge.js";

function showValue(value: Value): string {
  if (value === null || typeof value === "string") return value === null ? "null" : showScalar(value);
  if (Array.isArray(value)) return `[${value.map(showValue).join(", ")}]`;
  const fields = Object.entries(value).map(([key, each]) => `${key}: ${showValue(each)}`);
  return `{${fields.join(", ")}}`;
}

function showArguments(text: string): string {
  if (text.startsWith(UNPARSED)) return `not JSON: ${text.slice(UNPARSED.length)}`;
  return showValue(JSON.parse(text)).replace(/^\{(.*)\}$/s, "$1");
}

const WORDING: Wording = {
  code: "calls-worse",
  title: "Tools whose calls got worse",
  faults: {
    "wrong-tool": "with the wrong tool",
    "wrong-arguments": "with wrong arguments",
    missed: "missed",
    needless: "needless",
  },
  item: "call",
  show: ({ label, text }) => `${label}(${showArguments(text)})`,
  nothing: "(no call)",
  nameOf: () => "",
};

const NAME_F1: TaskMetric = {
  id: "name_f1",
  title: "F1 of tool names",
  better: "higher",
  shown: true,
  fromTotals: ({ sums }) =>
    sums.items! > 0 ? sums.named! / sums.items! : { undefined: "no tool is called or expected" },
};

/** The task `tool-calls`. An empty cell means that no tool is called. */
export const TOOL_CALLS: TaskDefinition = {
  id: "tool-calls",
  options: OPTIONS,
  uses: ["average"],
  roles: {
    label: { of: "test-set", names: TRUE_CALL_NAMES, shape: "text", nullable: true, parse: parseTrueCalls },
    prediction: {
      of: "model",
      names: CALL_NAMES,
      shape: "text",
      nullable: true,
      parse: parseCalls,
      prose: ["text", "thinking", "content"],
    },
  },
  setUp(sides, settings) {
    const setup = setUpTask(sides, settings, judgeCalls(readOptions(settings).ordered), WORDING);
    return { ...setup, metrics: [...setup.metrics, NAME_F1] };
  },
};
