// How a plugin tells its own files, and gives `init` the settings that read them.

/** A look at one file or folder. What cannot be read in some way is empty in that way, and never an error. */
export interface FileGlance {
  /** Its path from the working directory, as a setting would give it. */
  name: string;
  /** Its first 64 KiB as text. A binary file or a folder has none. */
  opening: string;
  /** The whole lines of `opening`, without their ends. */
  lines: string[];
  /** A folder's entries, as paths for `open`. It is `null` for a file. */
  entries: string[] | null;
  /** Its columns and first rows, if it is a table. A cell of a CSV is text, and any other is as its format types it. */
  columns: string[];
  rows: Record<string, unknown>[];
  /** The first column with one of these names, in any case or punctuation, or else with a usual name of the role. */
  find(names: string[], role?: "label" | "prediction" | "id"): string | undefined;
  /**
   * That column's cells in `rows`, or those of the column that `label-column` or `prediction-column` names for the role.
   * A list or mapping that a CSV holds as text is parsed.
   */
  cells(names: string[], role?: "label" | "prediction" | "id"): unknown[];
  /** Up to 200,000 rows, or else the objects at a dotted path of a JSON document, such as COCO's `annotations`. */
  readRows(records?: string): Promise<Record<string, unknown>[]>;
}

export interface Glance {
  predictions: FileGlance;
  /** The file that the setting `truth` names. */
  truth?: FileGlance;
  /** The settings that the user gave. They overrule those that are recognised. */
  settings: Record<string, unknown>;
  /** Looks at another path, such as one of a folder's `entries`. */
  open(path: string): Promise<FileGlance>;
  /** The paths of the other files in the predictions' folder. */
  beside: string[];
}

/** Settings that `init` writes as a comment, for the user to take or leave. */
export interface Choice {
  why: string;
  settings: Record<string, unknown>;
}

export interface Recognition {
  /** Completes "The file looks like …". */
  kind: string;
  /** The settings that read it, under their names in `predgate.yml`. */
  settings: Record<string, unknown>;
  /** Why the file cannot be gated as it is, and what to do. `init` then stops. */
  refusal?: string;
  /** Sentences for `init` to print. */
  notes?: string[];
  /** These replace the choices that `init` would find from the columns. */
  choices?: Choice[];
}
