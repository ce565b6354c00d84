// Reads a CoNLL file: a token a line, with its tags in the last columns, and a blank line after each sentence.
import { messageOf, type TaskFile } from "@predgate/core";
import { readTag } from "./tags.js";

export interface Sentence {
  /** The line of its first token. */
  line: number;
  /** Its tokens, with a space between them. */
  text: string;
  /** The tags in the last column, and those in the one before it. */
  last: string[];
  beforeLast: string[];
  /** Digests of the fields between the token and the tags, and of the confidences. Each is 0 where there are none. */
  middle: number;
  confidences: number;
}

export interface Layout {
  /** How many columns of tags end each line. */
  tagColumns: 1 | 2;
  /** Whether a confidence follows the tags, as in Flair's `test.tsv`. */
  hasConfidence: boolean;
  /** The number of a line that names the columns, or 0. */
  headerLine: number;
  tagNames: string[] | undefined;
}

const [LF, CR, SPACE, HASH, HYPHEN, ZERO, NINE] = [10, 13, 32, 35, 45, 48, 57];

/** `#` can be a token, so only the form `# sent_id = 1` is a comment. */
export const NOT_A_TOKEN = /^(?:-DOCSTART-|#\s*[\w.]+(?: \w+)? =\s)/;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Folds a stretch into a digest. White space only parts the fields, and so does not count. */
function addToDigest(digest: number, bytes: Uint8Array, from: number, to: number): number {
  let state = digest;
  for (let at = from; at < to; at++) if (bytes[at]! > SPACE) state = Math.imul(state ^ bytes[at]!, 0x01000193);
  return state;
}

/** A tree with a branch for each byte, which finds a known tag without making a string of it. */
interface TagTree {
  tag?: string;
  branches: (TagTree | undefined)[];
}

class SentenceReader {
  private readonly tags: TagTree = { branches: [] };
  private sentences: Sentence[] = [];
  private last: string[] = [];
  private beforeLast: string[] = [];
  private text = new Uint8Array(4096);
  private textLength = 0;
  private middle = 0;
  private confidences = 0;
  private line = 0;
  private firstLine = 0;

  constructor(
    private readonly file: TaskFile,
    private readonly layout: Layout,
  ) {}

  /** The sentences that end in this block of whole lines. */
  readBlock(bytes: Uint8Array): Sentence[] {
    for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
      for (end = start; end < bytes.length && bytes[end] !== LF && bytes[end] !== CR; ) end++;
      this.readLine(bytes, start, end);
      let next = end;
      while (bytes[next] === CR) next++;
      if (bytes[next] === LF) end = next;
    }
    return this.sentences.splice(0);
  }

  finish(): Sentence[] {
    this.endSentence();
    return this.sentences;
  }

  private readLine(bytes: Uint8Array, from: number, to: number): void {
    if (++this.line === this.layout.headerLine) return;
    let start = from;
    while (start < to && bytes[start]! <= SPACE) start++;
    const mayBeMarker =
      bytes[start] === HYPHEN ? bytes[start + 1]! > SPACE : bytes[start] === HASH && !this.last.length;
    if (start === to || (mayBeMarker && NOT_A_TOKEN.test(decoder.decode(bytes.subarray(start, to))))) {
      this.endSentence();
      return;
    }
    if (this.last.length === 0) this.firstLine = this.line;
    const tagsEnd = this.layout.hasConfidence ? this.skipConfidence(bytes, start, to) : to;
    let end = this.takeTag(bytes, start, tagsEnd, this.last);
    if (this.layout.tagColumns === 2) end = this.takeTag(bytes, start, end, this.beforeLast);
    const tokenEnd = this.takeToken(bytes, start, end);
    this.middle = addToDigest(this.middle, bytes, tokenEnd, end);
    this.confidences = addToDigest(this.confidences, bytes, tagsEnd, to);
  }

  /** Gives where the last field starts. */
  private skipConfidence(bytes: Uint8Array, from: number, to: number): number {
    let start = to;
    while (start > from && bytes[start - 1]! <= SPACE) start--;
    while (start > from && bytes[start - 1]! > SPACE) start--;
    if (bytes[start]! >= ZERO && bytes[start]! <= NINE) return start;
    throw this.file.errorAt(this.line, "this line does not end with a confidence, as the first ones do.");
  }

  /** Adds the last field of a stretch to `tags`, and gives where that field starts. */
  private takeTag(bytes: Uint8Array, from: number, to: number, tags: string[]): number {
    let end = to;
    while (end > from && bytes[end - 1]! <= SPACE) end--;
    let start = end;
    let tree = this.tags;
    while (start > from && bytes[start - 1]! > SPACE) {
      const byte = bytes[--start]!;
      tree = tree.branches[byte] ??= { branches: [] };
    }
    tree.tag ??= this.checkTag(decoder.decode(bytes.subarray(start, end)), tags === this.beforeLast);
    tags.push(tree.tag);
    return start;
  }

  private checkTag(text: string, isTruth: boolean): string {
    try {
      readTag(text, this.layout.tagNames);
      return text;
    } catch (error) {
      const layout =
        " A line ends with the true tag and the predicted tag. If the true tags are in another file, give it as `truth`.";
      throw this.file.errorAt(this.line, messageOf(error) + (isTruth ? layout : ""));
    }
  }

  /** Gives where the token ends. */
  private takeToken(bytes: Uint8Array, start: number, end: number): number {
    const most = this.textLength + end - start + 1;
    if (most > this.text.length) {
      const larger = new Uint8Array(2 * most);
      larger.set(this.text);
      this.text = larger;
    }
    const { text } = this;
    let length = this.textLength;
    let at = start;
    while (at < end && bytes[at]! > SPACE) text[length++] = bytes[at++]!;
    text[length++] = SPACE;
    this.textLength = length;
    return at;
  }

  private endSentence(): void {
    const { last, beforeLast, middle, confidences, firstLine: line } = this;
    if (last.length === 0) return;
    const text = decoder.decode(this.text.subarray(0, this.textLength - 1));
    this.sentences.push({ line, text: text.trim() === "" ? "" : text, last, beforeLast, middle, confidences });
    this.last = [];
    this.beforeLast = [];
    this.textLength = 0;
    this.middle = 0;
    this.confidences = 0;
  }
}

/** The file's sentences, a batch at a time. */
export async function* readSentences(file: TaskFile, layout: Layout): AsyncGenerator<Sentence[]> {
  const reader = new SentenceReader(file, layout);
  for await (const block of file.blocks()) yield reader.readBlock(block);
  yield reader.finish();
}
