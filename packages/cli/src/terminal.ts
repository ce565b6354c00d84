import { formatCount, quote } from "@predgate/core";

interface Stream {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

/** The parts of `process` that the CLI uses. */
export interface Terminal {
  stdout: Stream;
  stderr: Stream;
  env: Record<string, string | undefined>;
}

export function wantsColor({ stdout, env }: Terminal): boolean {
  if (env.NO_COLOR) return false;
  return env.FORCE_COLOR ? env.FORCE_COLOR !== "0" : stdout.isTTY === true && env.TERM !== "dumb";
}

/** Messages can hold users' text, which must not move the cursor or start a workflow command. */
export function printable(message: string): string {
  return message.replace(/[\p{Cc}\p{Bidi_Control}]/gu, "�").replaceAll("##[", "## [");
}

const QUIET_MS = 1000;
const EVERY_MS = 100;

/** A line on a terminal's standard error that counts rows or versions, once reading has taken a second. */
export function progressLine({ stderr }: Terminal, now: () => number = Date.now) {
  let next = now() + QUIET_MS;
  let shown = false;
  function say(name: string, progress: string): void {
    if (!stderr.isTTY || now() < next) return;
    next = now() + EVERY_MS;
    shown = true;
    const widthOfName = Math.max(10, (stderr.columns || 80) - 32);
    stderr.write(`\r\x1b[KReading ${quote(name, widthOfName)}: ${progress}`);
  }
  return {
    say,
    update: ({ name, rows }: { name: string; rows: number }): void => say(name, `${formatCount(rows)} rows`),
    clear(): void {
      if (shown) stderr.write("\r\x1b[K");
    },
  };
}
