import { type Finding, formatCount, type Ids, idAt, matchIds, plural, quote, quoteList } from "@predgate/core";
import { allPositions, groupRows, idsLineUp, rowsWhere } from "@predgate/core/internal";
import type { TextColumn } from "../columns/column.js";
import { reconcileIds } from "../columns/spellings.js";
import { take } from "../columns/take.js";
import type { RowOptions } from "../options.js";
import { errorAt } from "../place.js";
import { ignoredRows } from "./drop.js";
import { type Frame, takeFrame } from "./frame.js";

/** Each id behind the second letter of its split, which tells the three apart. An id may return in another split. */
function withSplit({ bytes, offsets }: Ids, split: TextColumn): Ids {
  const tags = split.values.map((value) => value.charCodeAt(1));
  const tagged = { bytes: new Uint8Array(bytes.length + offsets.length), offsets: offsets.map((at, row) => at + row) };
  for (let row = 0, to = 0; row < offsets.length - 1; row++) {
    tagged.bytes[to++] = tags[split.codes[row]!]!;
    for (let from = offsets[row]!; from < offsets[row + 1]!; from++) tagged.bytes[to++] = bytes[from]!;
  }
  return tagged;
}

function splitIntoRuns({ length, columns: { run } }: Frame): { within: string; rows: Int32Array }[] {
  if (!run) return [{ within: "", rows: allPositions(length) }];
  return groupRows(run).map((rows, code) => ({ within: ` in run ${quote(run.values[code]!)}`, rows }));
}

function quoteExamples(ids: Ids, rows: Int32Array): string {
  const examples = Array.from(rows.subarray(0, 5), (row) => idAt(ids, row));
  return quoteList(examples, 5, rows.length);
}

/** The truth's row for each of the predictions'. It gives nothing where both files are in the same order. */
function matchById(main: Frame, truth: Frame, { ignoreLabel, sharedRowsOnly }: RowOptions): Int32Array | undefined {
  const [own, known] = [main.columns.id!, truth.columns.id!];
  const [ownSplit, knownSplit] = [main.columns.split, truth.columns.split];
  const bySplit = ownSplit && knownSplit;
  const [ownIds, knownIds] = reconcileIds(own.ids, known.ids);
  const wanted = bySplit ? withSplit(ownIds, ownSplit) : ownIds;
  const within = bySplit ? withSplit(knownIds, knownSplit) : knownIds;
  if (!main.columns.run && idsLineUp(wanted, within)) return undefined;
  const matches = matchIds(wanted, within);
  if (sharedRowsOnly) {
    if (matches.some((match) => match >= 0)) return matches;
    throw Object.assign(errorAt({ file: main.name }, `none of its ids is in ${quote(truth.name)}.`), {
      sharesNoRows: true,
    });
  }
  const isIgnored = ignoredRows(truth.columns.label, ignoreLabel);
  const seenIn = new Int32Array(truth.length).fill(-1);
  splitIntoRuns(main).forEach(({ within: run, rows }, index) => {
    for (const row of rows) if (matches[row]! >= 0) seenIn[matches[row]!] = index;
    const missed = rowsWhere(truth.length, (row) => seenIn[row] !== index && !isIgnored(row));
    if (missed.length === 0) return;
    const message =
      `there is no prediction${run} for ${plural(missed.length, "row")} of ${quote(truth.name)}: ` +
      `${quoteExamples(known.ids, missed)}. Predict every row, or the test set would shrink.`;
    throw errorAt({ file: main.name }, message);
  });
  const strays = rowsWhere(main.length, (row) => matches[row]! < 0);
  if (strays.length === 0) return matches;
  const message =
    `${quote(truth.name)} has no true label for ${plural(strays.length, "row")}: ${quoteExamples(own.ids, strays)}. ` +
    "Add them there, or remove them here.";
  throw errorAt(own.at(strays[0]!), message);
}

function matchByPosition(main: Frame, truth: Frame): Int32Array {
  const matches = new Int32Array(main.length);
  for (const { within, rows } of splitIntoRuns(main)) {
    if (rows.length !== truth.length) {
      const header = Math.abs(rows.length - truth.length) === 1 ? " Is a header being read as a row?" : "";
      const message =
        `it has ${plural(rows.length, "row")}${within}, but ${quote(truth.name)} has ${formatCount(truth.length)}. ` +
        `Without ids in both files, rows are joined by position, so the lengths must be equal.${header}`;
      throw errorAt({ file: main.name }, message);
    }
    for (let position = 0; position < rows.length; position++) matches[rows[position]!] = position;
  }
  const [own, known] = [main.columns.witness, truth.columns.witness];
  if (own && known && !idsLineUp(own.ids, take(known, matches).ids)) {
    const fix = "To join the rows by it, name it with `id-column`.";
    const message = `it differs from the same column of ${quote(truth.name)}. ${fix}`;
    throw errorAt({ file: main.name, column: own.name }, message);
  }
  return matches;
}

/** The predictions' rows, with what the truth file says about each. */
export function joinTruth(all: Frame, truth: Frame, options: RowOptions, findings: Finding[]): Frame {
  const byId = all.columns.id && truth.columns.id;
  const found = byId ? matchById(all, truth, options) : matchByPosition(all, truth);
  const shared = found?.includes(-1) ? rowsWhere(all.length, (row) => found[row]! >= 0) : undefined;
  const main = shared ? takeFrame(all, shared) : all;
  const matches = shared ? found!.filter((match) => match >= 0) : found;
  if (!byId) {
    const message = `The true labels of ${quote(truth.name)} were joined by position, as the files share no id column.`;
    findings.push({ code: "joined-by-position", severity: "info", message });
  }
  const id = main.columns.id ? undefined : truth.columns.id;
  const whole = { ...truth, columns: { ...truth.columns, id, witness: undefined } };
  const known = matches ? takeFrame(whole, matches) : whole;
  const given = Object.entries(known.columns).filter(([, column]) => column !== undefined);
  return {
    ...main,
    columns: { ...main.columns, ...Object.fromEntries(given), witness: undefined },
    slices: new Map([...main.slices, ...known.slices]),
    measures: new Map([...main.measures, ...known.measures]),
    cells: new Map([...main.cells, ...known.cells]),
    truthRows: matches,
  };
}
