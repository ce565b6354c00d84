// The three layouts of plain text, a line at a time.
import { quote, type TaskFile } from "@predgate/core";
import { isBlank, splitWords } from "../text.js";

export interface Utterance {
  id: string;
  text: string;
  line: number;
  /** Whether the line offers alternatives, of which only the first is read. */
  hasAlternatives?: boolean;
}

/** Only LF or CRLF ends a line. */
export async function readLines(file: TaskFile): Promise<string[]> {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const blocks: string[][] = [];
  for await (const block of file.blocks()) {
    const lines = decoder.decode(block).split(/\r?\n/);
    if (lines.at(-1) === "") lines.pop();
    blocks.push(lines);
  }
  return blocks.flat();
}

/** `utterance-id words` */
export function splitKaldi(content: string): Omit<Utterance, "line"> {
  const [id, ...words] = splitWords(content);
  return { id: id!, text: words.join(" ") };
}

const DEEPEST_ALTERNATIVES = 10;

/** `{ a / b }` becomes `a`, and `{ @ / b }` nothing. */
function takeFirstAlternatives(text: string): string {
  const takeFirst = (braces: string, inside: string): string => {
    const choices = inside.split(/\s\/\s/.test(inside) ? /\s\/\s/ : "/");
    if (choices.length === 1) return braces;
    const words = splitWords(choices[0]!).filter((word) => word !== "@");
    return ` ${words.join(" ")} `;
  };
  let taken = text;
  for (let depth = 0; depth < DEEPEST_ALTERNATIVES && taken.includes("{"); depth++) {
    taken = taken.replace(/\{([^{}]*)\}/g, takeFirst);
  }
  return taken;
}

/** `words (utterance-id)`. It gives `null` for a line that does not end in an id. */
export function splitTrn(content: string): Omit<Utterance, "line"> | null {
  const trimmed = content.trimEnd();
  const open = trimmed.lastIndexOf("(");
  const id = trimmed.slice(open + 1, -1).trim();
  if (open < 0 || !trimmed.endsWith(")") || id === "") return null;
  const words = trimmed.slice(0, open);
  const text = takeFirstAlternatives(words);
  return { id, text, hasAlternatives: text !== words };
}

/** The utterances of a file, by the id that they are joined on. sclite's ids match in any case, and `;;` starts its comments. */
export async function readUtterances(file: TaskFile, layout: "kaldi" | "trn"): Promise<Map<string, Utterance>> {
  const utterances = new Map<string, Utterance>();
  for (const [index, content] of (await readLines(file)).entries()) {
    if (isBlank(content)) continue;
    if (layout === "trn" && content.startsWith(";;")) continue;
    const line = index + 1;
    const split = layout === "trn" ? splitTrn(content) : splitKaldi(content);
    if (!split)
      throw file.errorAt(line, `${quote(content)} does not end in an id, as in \`some words (utterance-1)\`.`);
    const key = layout === "trn" ? split.id.toLowerCase() : split.id;
    const earlier = utterances.get(key);
    if (earlier)
      throw file.errorAt(line, `the id ${quote(split.id)} is repeated from line ${earlier.line}. Remove one.`);
    utterances.set(key, { ...split, line });
  }
  return utterances;
}
