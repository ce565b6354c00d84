import { messageOf } from "./error.js";
import type { Cell } from "./rows/column.js";
import type { TaskFile } from "./task.js";
import { quote } from "./wording.js";

/** A whole file as one JSON object, for a task's `gather`. `fix` ends the error for a file that does not parse. */
export async function readJson(file: TaskFile, fix: string): Promise<Record<string, Cell>> {
  const decoder = new TextDecoder();
  let text = "";
  for await (const block of file.blocks()) text += decoder.decode(block);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw file.errorAt(undefined, `the file is not valid JSON: ${quote(messageOf(error))}. ${fix}`);
  }
}
