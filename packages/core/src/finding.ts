export interface FindingTable {
  columns: string[];
  /** Text cells follow the rule of `Finding.message`. */
  rows: (string | number | null)[][];
}

export interface Axis {
  label: string;
  scale?: "linear" | "log";
  /** Names for an axis that is not numeric. Its coordinates then index into this list. */
  categories?: string[];
}

export interface Series {
  name: string;
  points: [x: number, y: number][];
  /** A `reference` series is a guide, such as the diagonal of a calibration plot. Default `line`. */
  style?: "line" | "points" | "reference";
}

export interface Chart {
  title: string;
  x: Axis;
  y: Axis;
  series: Series[];
  /** Shaded stretches of the x axis, such as the settings that underfit. */
  ranges?: { from: number; to: number; label: string }[];
}

export interface PictureBox {
  /** Its left and top. */
  x: number;
  y: number;
  width: number;
  height: number;
  label: string;
  note?: string;
  /** `truth` and `missed` are true boxes, and `right` and `wrong` are predicted ones. */
  style: "truth" | "missed" | "right" | "wrong";
}

/** Boxes that the page draws to scale, in a frame of this size for each panel. */
export interface Picture {
  /** It follows the rule of `Finding.message`. */
  title: string;
  width: number;
  height: number;
  panels: { name: string; boxes: PictureBox[] }[];
}

/** Something worth telling the reader. It is data, never markup, and it never changes the exit code. */
export interface Finding {
  code: string;
  /** A `warning` is shown and withholds the tick, a `notice` is shown when a gate fails, and `info` is folded. */
  severity: "info" | "notice" | "warning";
  /** A few words, shown in bold before the message or as the name of its fold. */
  title?: string;
  /** Plain text. What stands between backticks is shown as code: wrap users' text with `quote`. */
  message: string;
  /** A clause for the headline, such as "ROC AUC dropped from 0.9 to 0.7". It withholds the tick, whatever the base has. */
  doubt?: string;
  /** Set by the host on a warning with no `doubt` that the base has too. It is folded, and the tick stays. */
  inherited?: true;
  /** What to try, one short phrase each. */
  remedies?: string[];
  /** The finding's numbers, for programs. Plain JSON. */
  data?: Record<string, unknown>;
  table?: FindingTable;
  chart?: Chart;
  pictures?: Picture[];
  /** The plugin that made it. Set by the host. */
  plugin?: string;
}
