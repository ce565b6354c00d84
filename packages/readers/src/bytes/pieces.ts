import { LIMITS } from "../limits.js";
import type { Content } from "./file.js";
import { markLength } from "./text.js";

export interface Piece {
  /** The reader leaves the start of an unfinished row here, and the next piece opens with it. */
  bytes: Buffer;
  isLast: boolean;
}

/**
 * A text without its byte order mark, for a reader of rows. A long row is copied and scanned again only when twice as
 * much of it has come, so that time and memory grow with its length, and not with the square of that.
 */
export async function* readPieces(content: Pick<Content, "head" | "chunks">): AsyncGenerator<Piece> {
  let skip = markLength(content.head);
  let waiting: Buffer[] = [];
  let size = 0;
  let unfinished = 0;
  for await (const chunk of content.chunks()) {
    waiting.push(chunk);
    size += chunk.length;
    if (size < Math.min(2 * unfinished, LIMITS.rowBytes)) continue;
    const piece = { bytes: Buffer.concat(waiting).subarray(skip), isLast: false };
    yield piece;
    const rest = piece.bytes;
    [waiting, size, unfinished, skip] = [[rest], rest.length, rest.length, 0];
  }
  yield { bytes: Buffer.concat(waiting), isLast: true };
}
