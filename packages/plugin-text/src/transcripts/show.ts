// A transcript in words, with marks where it parts from the other side's, or with one side from the reference.
import type { MarkedText, Scorer, TaskRows, Tone } from "@predgate/core";
import { findWrongUnits, type Rate, readPair, splitUnits } from "./errors.js";

type Piece = Exclude<MarkedText, string>[number];

/** Stands where something was left out, so that the place can be marked. */
const GAP = "∅";

/** A text by its places: before unit `i` at `2i`, where nothing stands, and the unit itself at `2i + 1`. */
function toPlaces(units: string[]): string[] {
  const places = [""];
  for (const unit of units) places.push(unit, "");
  return places;
}

/** What was heard at each of the reference's places. */
function alignTo(said: string[], heard: string[], space: string): string[] {
  const places = toPlaces(said);
  findWrongUnits(said, heard, (place, unit) => {
    const later = place % 2 === 0 && places[place] !== "" ? space + places[place] : "";
    places[place] = unit + later;
  });
  return places;
}

function joinPlaces(places: string[], space: string, toneAt: (place: number) => Tone | undefined): MarkedText {
  const pieces: Piece[] = [];
  let plain = "";
  for (const [place, text] of places.entries()) {
    const mark = toneAt(place);
    if (text === "" && mark !== "worse") continue;
    if (plain !== "" || pieces.length > 0) plain += space;
    if (mark) pieces.push(plain, { text: text || GAP, mark });
    plain = mark ? "" : plain + text;
  }
  return [...pieces, plain].filter((piece) => piece !== "");
}

export function showTranscripts(rows: TaskRows, rate: Rate): Scorer["show"] {
  const space = rate === "wer" ? " " : "";
  return (row, { other }) => {
    const pair = readPair(rows, row);
    const said = splitUnits(pair[0], rate);
    const [right, heard] = [toPlaces(said), alignTo(said, splitUnits(pair[1], rate), space)];
    const rival = other ? alignTo(said, splitUnits(readPair(other.rows, other.row)[1], rate), space) : right;
    const truth = joinPlaces(right, space, (at) => (heard[at] === rival[at] ? undefined : "differs"));
    const output = joinPlaces(heard, space, (at) => {
      if (heard[at] === rival[at]) return undefined;
      return heard[at] === right[at] ? "better" : "worse";
    });
    const absent = rows.missing?.[row] ? "(missing)" : "(empty)";
    return { truth: pair[0] ? truth : "(empty)", output: pair[1] ? output : absent };
  };
}
