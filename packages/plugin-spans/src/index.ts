import type { Plugin } from "@predgate/core";
import { recogniseSpans } from "./recognise.js";
import { SPANS } from "./task.js";

export { type SpanOptions, type SpanRow, spanMetrics, spansFromTags, type TagOptions } from "./arrays.js";
export type { Span } from "./spans.js";

const plugin: Plugin = { name: "@predgate/plugin-spans", tasks: [SPANS], recognise: recogniseSpans };
export default plugin;
