import type { Plugin } from "@predgate/core";
import { recogniseTexts } from "./recognise.js";
import { TRANSCRIPTS } from "./transcripts/task.js";
import { TRANSLATIONS } from "./translations/task.js";

/** The plugin that gives predgate the tasks `transcripts` and `translations`. */
export const textPlugin: Plugin = {
  name: "@predgate/plugin-text",
  tasks: [TRANSCRIPTS, TRANSLATIONS],
  recognise: recogniseTexts,
};
