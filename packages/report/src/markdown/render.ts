import type { Result } from "@predgate/core";
import { compose } from "../compose.js";
import { type Block, type Heading, note } from "../document.js";
import type { Branch } from "../sections/acceptance.js";
import { shorten } from "../spans.js";
import { blocksToMarkdown } from "./blocks.js";

export interface MarkdownOptions {
  /** The most UTF-16 units (`string.length`) to return. Default: no limit. */
  maxLength?: number;
  /** The pull request's branch. With it, a failing report links to GitHub's page for adding the `accept` entry there. */
  branch?: Branch;
}

type Step = (block: Block) => Block[];

const cutTo =
  (limit: number): Step =>
  (block) => {
    const omitted = (length: number, before = 0) => before + Math.max(0, length - limit);
    if (block.type === "table")
      return [{ ...block, rows: block.rows.slice(0, limit), omitted: omitted(block.rows.length, block.omitted) }];
    if (block.type === "list")
      return [{ ...block, items: block.items.slice(0, limit), omitted: omitted(block.items.length, block.omitted) }];
    return [block];
  };

/** What goes when a report is too long, in order. Each step applies inside folds too. */
const SHEDDING: Step[] = [
  (block) => (block.type === "chart" ? [] : [block]),
  (block) => (block.type === "fold" ? [{ ...block, blocks: block.blocks.flatMap(cutTo(10)) }] : [block]),
  (block) => (block.type === "fold" && block.role === "reference" ? [] : [block]),
  (block) => (block.type === "fold" && block.role === "note" ? [] : [block]),
  cutTo(10),
  (block) => (block.type === "paragraph" ? [{ ...block, text: shorten(block.text, 400) }] : [block]),
];

const SHORTENED = note("Shortened to fit. The HTML and JSON reports have the rest.");

function shed(blocks: Block[], step: Step): Block[] {
  return blocks.flatMap((block) =>
    step(block.type === "fold" ? { ...block, blocks: shed(block.blocks, step) } : block),
  );
}

const toMarkdown = (blocks: Block[]) => `${blocksToMarkdown(blocks)}\n`;

/** The last resort: whole blocks from the top while they fit. An `accept` entry is never cut, only left out. */
function leadingBlocks(verdict: Heading, body: Block[], maxLength: number): string {
  let spare = maxLength - toMarkdown([verdict, SHORTENED]).length;
  if (spare < 0) {
    for (let limit = Math.min(verdict.text.length, maxLength); limit > 0; limit--) {
      const line = toMarkdown([{ ...verdict, text: shorten(verdict.text, limit) }]);
      if (line.length <= maxLength) return line;
    }
    return "";
  }
  const kept: Block[] = [];
  for (const block of body) {
    const size = toMarkdown([block]).length + 1;
    if (size > spare && block.type === "fold") continue;
    if (size > spare) break;
    kept.push(block);
    spare -= size;
  }
  return toMarkdown([verdict, ...kept, SHORTENED]);
}

/**
 * The pull request comment, in GitHub's markdown, with the verdict on its first line. Over `maxLength` it sheds
 * charts, long tables, folds and then whole blocks from the end, and says so.
 *
 * @example renderMarkdown(result, { maxLength: 65_000 })
 */
export function renderMarkdown(result: Result, { maxLength = Infinity, branch }: MarkdownOptions = {}): string {
  let [verdict, ...body] = compose(result, "comment", branch);
  let markdown = toMarkdown([verdict, ...body]);
  for (const step of SHEDDING) {
    if (markdown.length <= maxLength) break;
    body = shed(body, step);
    markdown = toMarkdown([verdict, ...body, SHORTENED]);
  }
  return markdown.length <= maxLength ? markdown : leadingBlocks(verdict, body, maxLength);
}
