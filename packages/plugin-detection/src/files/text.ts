import type { TaskFile } from "@predgate/core";
import { requireWithin } from "../limits.js";
import { placing } from "./box-file.js";

const decoder = new TextDecoder();

export async function readText(file: TaskFile): Promise<string> {
  const pieces: string[] = [];
  let bytes = 0;
  for await (const block of file.blocks()) {
    bytes += block.length;
    placing(
      (message) => file.errorAt(undefined, message),
      () => requireWithin("documentBytes", bytes),
    );
    pieces.push(decoder.decode(block));
  }
  return pieces.join("");
}
