// Predictions that number their classes or give their boxes in another way score near 0 on both sides, and would pass.
import { type Finding, formatNumber, measureTask, quote, type TaskDefinition } from "@predgate/core";
import { predictionCell, settle } from "../cells/cells.js";
import type { Written } from "../cells/written.js";
import type { ClassOffset } from "../options.js";
import { BOX_FORMATS, type BoxFormat, isUpright, toBox } from "../shapes/boxes.js";
import { DETECTION } from "../task.js";
import { tryNames } from "./naming.js";
import type { ImageRow, Joined } from "./rows.js";

export interface Interpretation {
  format: BoxFormat;
  offset: ClassOffset;
}

const LEAST_GAIN = 0.2;
/** A large file is first tried on so many images, against a lower bar. */
const SAMPLE = 150;

const withoutParse = Object.entries(DETECTION.roles).map(([name, role]) => [name, { ...role, parse: undefined }]);
const OF_CELLS: TaskDefinition = { ...DETECTION, roles: Object.fromEntries(withoutParse) };

function listOthers({ format, offset }: Interpretation, masks: boolean): Interpretation[] {
  const near = typeof offset === "number" ? [offset + 1, offset - 1] : [];
  const offsets = [...new Set<ClassOffset>([0, 1, -1, ...near, "coco80"])].filter((other) => other !== offset);
  const formats = masks ? [] : BOX_FORMATS.filter((other) => other !== format);
  const alone = [
    ...offsets.map((other) => ({ format, offset: other })),
    ...formats.map((other) => ({ format: other, offset })),
  ];
  // Two slips at once, as when a YOLO model's output is saved by hand.
  return [...alone, ...formats.flatMap((other) => offsets.map((shift) => ({ format: other, offset: shift })))];
}

function describe(
  file: string,
  written: Interpretation,
  better: Interpretation,
  before: number,
  after: number,
): Finding[] {
  const slips = [
    { code: "classes-shifted", option: "class-offset", key: "offset", doubt: "the predicted classes seem shifted" },
    {
      code: "box-format",
      option: "box-format",
      key: "format",
      doubt: "the predicted boxes seem to be in another format",
    },
  ] as const;
  const found = slips.filter(({ key }) => better[key] !== written[key]);
  const settings = found.map(({ option, key }) => quote(`${option}: ${better[key]}`)).join(" and ");
  return found.map(({ code, option, key, doubt }) => ({
    code,
    severity: "warning",
    title: doubt[0]!.toUpperCase() + doubt.slice(1),
    doubt,
    message: `As written, ${quote(file)} has an mAP@50 of ${formatNumber(before)}. With ${settings} it would have ${formatNumber(after)}.`,
    remedies: [`Set ${quote(`${option}: ${better[key]}`)} under \`task-options\``],
    data: { [option]: better[key], written: before, otherwise: after },
  }));
}

/** The mAP@50 of some rows in the first run, without the detections that cannot be read in that way. */
function measureAs(
  { truth, predictions, masks, scales }: Joined,
  { format, offset }: Interpretation,
  rows: ImageRow[],
): number {
  const nameOf = tryNames(predictions, truth, offset);
  const isReadable = ({ label, numbers }: Written) => nameOf(label) && (!numbers || isUpright(toBox(numbers, format)));
  const prediction = rows.map(({ size, predicted }) => {
    const written = predicted.filter(({ run }) => run === predictions.images[0]!.run).flatMap(({ boxes }) => boxes);
    const how = { format, masks, size, scales };
    return predictionCell(written.filter(isReadable).map((box) => settle(box, nameOf(box.label)!, how)));
  });
  const cells = { label: rows.map((row) => row.cells.label), frame: rows.map((row) => row.cells.frame), prediction };
  return measureTask(OF_CELLS, cells, { options: { shape: masks ? "mask" : "box" } }).metrics.map_50 ?? 0;
}

/** Warns where another `class-offset` or `box-format` would raise mAP@50 by 0.2 and double it. */
export function findMisreading(file: string, joined: Joined, written: Interpretation): Finding[] {
  const { rows: all, masks } = joined;
  const { length } = all;

  function findBest(ways: Interpretation[], rows: ImageRow[], strictness: number) {
    const before = measureAs(joined, written, rows);
    const bar = before + strictness * Math.max(LEAST_GAIN, before) - 1e-12;
    const tried = bar > 1 ? [] : ways.map((way) => ({ way, before, after: measureAs(joined, way, rows) }));
    return tried.filter(({ after }) => after >= bar).sort((a, b) => b.after - a.after);
  }

  let ways = listOthers(written, masks);
  if (length > SAMPLE) {
    const sample = Array.from({ length: SAMPLE }, (_, at) => all[Math.floor((at * length) / SAMPLE)]!);
    ways = findBest(ways, sample, 0.5)
      .map(({ way }) => way)
      .slice(0, 2);
  }
  const [best] = ways.length > 0 ? findBest(ways, all, 1) : [];
  return best ? describe(file, written, best.way, best.before, best.after) : [];
}
