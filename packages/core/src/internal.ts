// Plumbing for predgate's own packages. Nothing here is promised to stay.
export { judgeSides, judgeWithoutBase, type MetricGate, metricGatesOnly } from "./compare.js";
export { listDescribing } from "./evidence/compared-rows.js";
export { type Judgement, type Pin, settle } from "./gates/accept.js";
export { allowance, isWorse } from "./gates/rules.js";
export { studentQuantile } from "./noise/quantiles.js";
export { cellAt, take, takeColumn } from "./rows/column.js";
export { namesMoment, readsAsName } from "./rows/column-names.js";
export { cellHasher } from "./rows/compare-cells.js";
export { mix, mixNumber } from "./rows/hash.js";
export type { HashedColumn, HashedColumns, MoreColumns } from "./rows/side.js";
export { taskRows } from "./rows/task-rows.js";
export { trusted } from "./trusted.js";
