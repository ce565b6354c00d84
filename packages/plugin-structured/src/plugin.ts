import type { Plugin } from "@predgate/core";
import { TOOL_CALLS } from "./calls/task.js";
import { FIELDS } from "./fields/task.js";
import { recogniseStructured } from "./recognise.js";

/** The plugin that gives predgate the tasks `fields` and `tool-calls`. */
export const structuredPlugin: Plugin = {
  name: "@predgate/plugin-structured",
  tasks: [FIELDS, TOOL_CALLS],
  recognise: recogniseStructured,
};
