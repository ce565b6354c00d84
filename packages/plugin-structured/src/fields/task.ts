import { type Cell, InputError, quote, type TaskDefinition, type TaskSettings } from "@predgate/core";
import { OUTPUT_NAMES, TRUTH_NAMES } from "../columns.js";
import { readJson, spell } from "../json.js";
import { OPTIONS, readOptions } from "../options.js";
import { UNPARSED } from "../outcomes.js";
import { showScalar } from "../scalars.js";
import { setUpTask } from "../set-up.js";
import { toValue } from "../values.js";
import type { Wording } from "../wording.js";
import { judgeFields } from "./judge.js";

function parseRecord(cell: Cell, settings: TaskSettings): string | undefined {
  const { ordered, ignoreCase, skip } = readOptions(settings);
  const json = readJson(cell);
  return json && JSON.stringify(toValue(json, { ignoreCase, skip, keepsEmpty: false, keepsOrder: ordered }));
}

function parseTruth(cell: Cell, settings: TaskSettings): string {
  const record = parseRecord(cell, settings);
  if (record !== undefined) return record;
  throw new InputError(
    `${quote(spell(cell))} is not JSON for an object or a list. Write the truth with \`json.dumps\`, and \`{}\` where there is nothing to find.`,
  );
}

const WORDING: Wording = {
  code: "fields-worse",
  title: "Fields that got worse",
  faults: { missing: "missing", wrong: "wrong", spurious: "spurious" },
  item: "value",
  show: ({ text }) => showScalar(text),
  nothing: "(none)",
  nameOf: (label) => `${label}: `,
};

/** The task `fields`: the leaves of extracted JSON. */
export const FIELDS: TaskDefinition = {
  id: "fields",
  options: OPTIONS,
  uses: ["average"],
  roles: {
    label: { of: "test-set", names: TRUTH_NAMES, shape: "text", parse: parseTruth },
    prediction: {
      of: "model",
      names: OUTPUT_NAMES,
      shape: "text",
      parse: (cell, settings) => parseRecord(cell, settings) ?? UNPARSED + spell(cell),
    },
  },
  setUp: (sides, settings) => setUpTask(sides, settings, judgeFields(readOptions(settings).ordered), WORDING),
};
