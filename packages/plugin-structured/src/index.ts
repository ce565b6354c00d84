export { measureFields, measureToolCalls, type StructuredMeasure, type StructuredOptions } from "./arrays.js";
export { structuredPlugin as default } from "./plugin.js";
