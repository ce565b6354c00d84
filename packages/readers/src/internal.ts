// Plumbing for predgate's own packages. Nothing here is promised to stay.

export { reconcileIds } from "./columns/spellings.js";
export { contentOf, readObjects } from "./formats/json-objects.js";
export { openFile } from "./formats/open.js";
export { peekRows } from "./formats/peek.js";
export { glanceAt } from "./glance.js";
export { type PortableColumns, packColumns, unpackColumns } from "./portable.js";
export * from "./predictions.js";
export { openTaskPredictions } from "./tasks/open.js";
