import type { Picture, PictureBox } from "@predgate/core";
import { escapeHtml } from "../markup.js";
import { printable } from "../spans.js";
import { inline } from "./inline.js";

const [MOST_PICTURES, MOST_PANELS, MOST_BOXES] = [12, 3, 200];
/** The longer side of a panel, in the units of its drawing. */
const SIDE = 300;
/** With more mistakes than this, the names would hide them. */
const MOST_NAMED = 8;
const [LETTER_WIDTH, LINE_HEIGHT, LONGEST_NAME] = [5.5, 10, 28];

const STYLES = new Map<PictureBox["style"], string>([
  ["truth", "true box"],
  ["missed", "true box, not found"],
  ["right", "right detection"],
  ["wrong", "wrong detection"],
]);

export const PICTURE_STYLE = `
.pictures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 480px), 1fr)); gap: 16px 32px; margin-bottom: 16px; }
.pictures figure { margin: 0; }
.pictures .panels { display: flex; gap: 8px; }
.pictures .panels > div { flex: 1; min-width: 0; max-width: 420px; color: var(--muted); font-size: 13px; }
.pictures svg { display: block; width: 100%; background: var(--panel); outline: 1px solid var(--rule); }
.pictures text { font-size: 10px; fill: currentColor; stroke: var(--panel); stroke-width: 3px; paint-order: stroke; }
.pictures rect, .key rect { fill: currentColor; fill-opacity: 0; stroke: currentColor; stroke-width: 1.5px; }
.key { white-space: nowrap; margin-right: 16px; }
.key svg { width: 20px; height: 14px; vertical-align: -2px; }
.box-truth { color: var(--muted); }
.box-missed { color: var(--series-1); }
.box-right { color: var(--series-0); }
.box-wrong { color: var(--bad); }
.box-truth rect, .box-missed rect { fill-opacity: 0.2 !important; stroke-width: 1px !important; }
.box-missed rect, .box-wrong rect { stroke-dasharray: 4 2; }
`;

/** A result may come from a fork, so only what is surely a number enters the markup. */
const number = (value: number): string => (Number.isFinite(value) ? value.toFixed(1) : "0");
const text = (value: string): string => escapeHtml(printable(value));

function outline({ x, y, width, height, label, note, style }: PictureBox, scale: number): string {
  const size = (side: number): string => number(Math.max(1, side * scale));
  const place = `x="${number(x * scale)}" y="${number(y * scale)}" width="${size(width)}" height="${size(height)}"`;
  return `<g class="box-${style}"><rect ${place}><title>${text(`${label}: ${note ?? STYLES.get(style)}`)}</title></rect></g>`;
}

/** A true box is named below it and a detection above it, so that the two names of one object stay apart. */
function name({ x, y, height, label, style }: PictureBox, scale: number, frame: Picture): string {
  const letters = [...label];
  const shown = letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME).join("")}…` : label;
  const line = style === "missed" ? (y + height) * scale + LINE_HEIGHT : y * scale - 3;
  const left = Math.max(1, Math.min(x * scale, frame.width * scale - shown.length * LETTER_WIDTH));
  const top = Math.max(LINE_HEIGHT, Math.min(line, frame.height * scale - 3));
  return `<text class="box-${style}" x="${number(left)}" y="${number(top)}">${text(shown)}</text>`;
}

function panelToHtml(panel: Picture["panels"][number], frame: Picture): string {
  const scale = SIDE / Math.max(frame.width, frame.height);
  const boxes = panel.boxes.slice(0, MOST_BOXES).filter(({ style }) => STYLES.has(style));
  const mistakes = boxes.filter(({ style }) => style === "missed" || style === "wrong");
  const named = mistakes.length <= MOST_NAMED ? mistakes : [];
  const counts = [...STYLES].map(([style, words]) => `${words}: ${boxes.filter((box) => box.style === style).length}`);
  const view = `viewBox="0 0 ${number(frame.width * scale)} ${number(frame.height * scale)}"`;
  const marks = [...boxes.map((box) => outline(box, scale)), ...named.map((box) => name(box, scale, frame))];
  return `<div>${text(panel.name)}<svg ${view} role="img" aria-label="${counts.join("; ")}">${marks.join("")}</svg></div>`;
}

export function picturesToHtml(pictures: Picture[]): string {
  const keys = [...STYLES].map(
    ([style, words]) =>
      `<span class="key"><svg class="box-${style}" aria-hidden="true"><rect x="1" y="1" width="18" height="12"/></svg> ${words}</span>`,
  );
  const figures = pictures.slice(0, MOST_PICTURES).map((picture) => {
    const panels = picture.panels.slice(0, MOST_PANELS).map((panel) => panelToHtml(panel, picture));
    return `<figure><figcaption><span>${inline(picture.title)}</span></figcaption><div class="panels">${panels.join("")}</div></figure>`;
  });
  return `<p class="small">${keys.join(" ")}</p>\n<div class="pictures">${figures.join("\n")}</div>`;
}
