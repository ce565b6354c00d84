// Plumbing for predgate's own packages. Nothing here is promised to stay.
export {
  type Block,
  type Cell,
  type Format,
  fold,
  list,
  note,
  paragraph,
  type TableColumn,
  table,
} from "./document.js";
export { inline } from "./html/inline.js";
export { blocksToHtml, wrapInPage } from "./html/page.js";
export { blocksToMarkdown } from "./markdown/blocks.js";
export { escapeHtml } from "./markup.js";
export { quoteName } from "./names.js";
export { difference, figure, interval, isNumber, measureDelta, value } from "./sections/numbers.js";
export { printable, shorten } from "./spans.js";
export { documentToText } from "./terminal/render.js";
