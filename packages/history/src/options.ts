import type { CheckOptions } from "@predgate/runner";

type Shared = "directory" | "config" | "name" | "overrides" | "access" | "confinement" | "handleSignals";

export interface HistoryOptions extends Pick<CheckOptions, Shared> {
  /** The tag, branch, commit or date (`2026-10-01`) to start at. Default: the first commit. */
  since?: string;
  /** The id of one row to follow. */
  row?: string;
  /** A folder of saved results, to use in place of git. */
  results?: string;
  /** Whether to fetch the commits that a shallow clone lacks. Otherwise that is an error. */
  deepen?: boolean;
  /** Called before each version is read. */
  onVersion?(progress: { name: string; done: number; total: number }): void;
}
