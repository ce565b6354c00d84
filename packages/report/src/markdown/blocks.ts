import { quote } from "@predgate/core";
import { type Block, type Cell, type Mark, type Table, toCell } from "../document.js";
import { type Stretch, spaceOut } from "../marks.js";
import { omission } from "../spans.js";
import { inline, inlineCell, inlineHtml } from "./inline.js";
import { drawMermaid } from "./mermaid.js";

const ICONS = new Map<Mark | undefined, string>([
  ["pass", "✅"],
  ["warn", "⚠️"],
  ["fail", "❌"],
  ["accepted", "☑️"],
  ["skipped", "skipped"],
  ["error", "🛑"],
  ["info", "ℹ️"],
]);

const RULES = { left: ":--", right: "--:" };

const words = (...parts: (string | undefined)[]) => parts.filter(Boolean).join(" ");
const bold = (markdown: string) => markdown && `**${markdown}**`;
const small = (markdown: string) => markdown && `<sub>${markdown}</sub>`;
const withOmission = (markdown: string, omitted = 0) =>
  omitted > 0 ? `${markdown}\n\n${small(omission(omitted))}` : markdown;

/** Code cannot hold emphasis, so each marked stretch is a bold code span of its own. */
function stretchesToMarkdown(stretches: Stretch[]): string {
  const spans = spaceOut(stretches).map(({ text, mark, spaced }, index, all) => {
    const code = inlineCell(quote(text, text.length));
    const touchesBold = mark && all[index - 1]?.mark;
    return (spaced || touchesBold ? " " : "") + (mark ? bold(code) : code);
  });
  return spans.join("").trim();
}

function cellToMarkdown({ text, mark, strong, href, stretches }: Cell): string {
  if (stretches) return stretchesToMarkdown(stretches);
  const content = href ? `[${inlineCell(text)}](<${encodeURI(href)}>)` : inlineCell(text);
  return words(ICONS.get(mark), strong ? bold(content) : content);
}

function tableToMarkdown({ columns, rows }: Table): string {
  const line = (cells: string[]) => `| ${cells.join(" | ")} |`;
  return [
    line(columns.map(({ title }) => inlineCell(title))),
    `|${columns.map(({ align }) => RULES[align]).join("|")}|`,
    ...rows.map((row) => line(row.map((cell) => cellToMarkdown(toCell(cell))))),
  ].join("\n");
}

function blockToMarkdown(block: Block): string {
  switch (block.type) {
    case "heading":
      return words(block.level === 1 ? "###" : "####", ICONS.get(block.mark), inline(block.text));
    case "paragraph": {
      const text = words(ICONS.get(block.mark), bold(inline(block.lead ?? "")), inline(block.text));
      if (block.href) return `[${text}](<${block.href}>)`;
      return block.small ? small(text) : text;
    }
    case "list":
      return withOmission(block.items.map((item) => `- ${inline(item)}`).join("\n"), block.omitted);
    case "table":
      return withOmission(tableToMarkdown(block), block.omitted);
    case "yaml":
      return `\`\`\`yaml\n${block.source}\n\`\`\``;
    case "pictures":
    case "slider":
    case "explorer":
      return "";
    case "chart": {
      const chart = drawMermaid(block.chart);
      return chart ? `\`\`\`mermaid\n${chart.source}\n\`\`\`\n\n${inline(chart.legend)}` : "";
    }
    case "fold": {
      const body = blocksToMarkdown(block.blocks);
      const title = block.role === "action" ? `<b>${inlineHtml(block.title)}</b>` : inlineHtml(block.title);
      return body && `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;
    }
  }
}

export function blocksToMarkdown(blocks: Block[]): string {
  return blocks.map(blockToMarkdown).filter(Boolean).join("\n\n");
}
