import type { Plugin } from "@predgate/core";
import { gatherImages } from "./files/gather.js";
import { recogniseDetections } from "./recognise.js";
import { DETECTION } from "./task.js";

/** The plugin that gives predgate the task `detection`. */
export const detectionPlugin: Plugin = {
  name: "@predgate/plugin-detection",
  tasks: [{ ...DETECTION, gather: gatherImages }],
  recognise: recogniseDetections,
};
