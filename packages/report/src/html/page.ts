import { createHash } from "node:crypto";
import type { Result } from "@predgate/core";
import { compose } from "../compose.js";
import { type Block, type Fold, type Heading, type Paragraph, textBesideWord } from "../document.js";
import { escapeHtml } from "../markup.js";
import { capitalise } from "../sections/clauses.js";
import { printable } from "../spans.js";
import { COPY_SCRIPT, copyableToHtml } from "./copy.js";
import { EXPLORER_SCRIPT, explorerToHtml } from "./explorer.js";
import { badge, inline, omissionToHtml } from "./inline.js";
import { PICTURE_STYLE, picturesToHtml } from "./pictures.js";
import { SLIDER_SCRIPT, sliderToHtml } from "./slider.js";
import { STYLE } from "./style.js";
import { tableToHtml } from "./table.js";

/** The page's only script. Where it does not run, the controls stay hidden. */
const SCRIPT = `
document.documentElement.classList.add("has-scripts");
addEventListener("DOMContentLoaded", () => {${SLIDER_SCRIPT}${EXPLORER_SCRIPT}${COPY_SCRIPT}});
`;

function headingToHtml(heading: Heading): string {
  const { level, mark, passed } = heading;
  const word = passed && mark === "warn" ? '<span class="badge warn">Passed with a warning</span> ' : badge(mark);
  const text = textBesideWord(heading);
  return `<h${level}>${word}${inline(word.includes("Passed") ? capitalise(text.replace(/^Passed, but /, "")) : text)}</h${level}>`;
}

function paragraphToHtml({ mark, lead, text, small }: Paragraph): string {
  const opening = small ? '<p class="small">' : "<p>";
  const bold = lead ? `<strong>${inline(lead)}</strong> ` : "";
  return `${opening}${badge(mark)}${bold}${inline(text)}</p>`;
}

async function foldToHtml({ title, role, blocks }: Fold): Promise<string> {
  const opening = role === "action" ? "<details>" : "<details open>";
  return `${opening}<summary>${inline(title)}</summary>\n${await blocksToHtml(blocks)}</details>`;
}

async function blockToHtml(block: Block): Promise<string> {
  switch (block.type) {
    case "heading":
      return headingToHtml(block);
    case "paragraph":
      return paragraphToHtml(block);
    case "list": {
      const items = block.items.map((item) => `<li>${inline(item)}</li>`);
      return `<ul>${items.join("")}</ul>${omissionToHtml(block.omitted)}`;
    }
    case "table":
      return tableToHtml(block);
    case "yaml":
      return copyableToHtml(block.source);
    case "chart": {
      // The charting library is slow to load, and many pages have no chart.
      const { chartToHtml } = await import("./chart.js");
      return chartToHtml(block);
    }
    case "pictures":
      return picturesToHtml(block.pictures);
    case "slider":
      return sliderToHtml(block);
    case "explorer":
      return explorerToHtml(block);
    case "fold":
      return foldToHtml(block);
  }
}

export async function blocksToHtml(blocks: Block[]): Promise<string> {
  return (await Promise.all(blocks.map(blockToHtml))).join("\n");
}

/** A whole page around some HTML. It may load nothing, and run only its own script. */
export function wrapInPage(title: string, body: string, moreStyle = ""): string {
  const scriptHash = createHash("sha256").update(SCRIPT).digest("base64");
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(printable(title))} · predgate</title>
<style>${STYLE}${moreStyle}</style>
<script>${SCRIPT}</script>
</head>
<body>
<main>
${body}
</main>
</body>
</html>
`;
}

export async function drawPage(result: Result): Promise<string> {
  const blocks = compose(result, "page");
  return wrapInPage(blocks[0].text, await blocksToHtml(blocks), PICTURE_STYLE);
}
