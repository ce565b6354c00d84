export { type AcceptFile, acceptFiles } from "./accept-files.js";
export { renderHtml } from "./html/render.js";
export { type MarkdownOptions, renderMarkdown } from "./markdown/render.js";
export { headline, renderText, type TextOptions } from "./terminal/render.js";
