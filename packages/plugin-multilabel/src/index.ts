import type { Plugin } from "@predgate/core";
import { recogniseMultilabel } from "./recognise.js";
import { MULTILABEL } from "./task.js";

export { type LabelSet, type MultilabelOptions, multilabelMetrics } from "./arrays.js";

const plugin: Plugin = { name: "@predgate/plugin-multilabel", tasks: [MULTILABEL], recognise: recogniseMultilabel };
export default plugin;
