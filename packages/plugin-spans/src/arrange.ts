// Turns one side's truth and predictions into sorted spans, whatever form and scheme the files gave them in.
import { type Column, formatCount, messageOf, plural, quote, type TaskDefinition, type TaskRows } from "@predgate/core";
import { type Options, readOptions } from "./options.js";
import { detectScheme, findEntities, type Scheme } from "./schemes.js";
import { expectColumn, packSpans, type SpanColumn, unpackSpans } from "./spans.js";
import { readTag, type Tag } from "./tags.js";

type Arrange = NonNullable<TaskDefinition["arrange"]>;

/** PyTorch's mark for a position that is not scored, such as padding or the rest of a word. */
const IGNORED = "-100";

/** One role's cells. Row `i` has the tags `names[codes[at]]`, for `at` from `offsets[i]` up to `offsets[i + 1]`. */
interface Given {
  names: string[];
  codes: Int32Array;
  offsets: Uint32Array;
  spans: SpanColumn;
  errorAt(row: number, message: string): Error;
}

function readGiven(rows: TaskRows, role: string, errorAt: Parameters<Arrange>[2]): Given {
  const { fields } = expectColumn(rows.columns[role], "records");
  const { offsets, items } = expectColumn(fields.tags, "lists");
  const { values: names, codes } = expectColumn(items, "categories");
  const spans = unpackSpans(fields.spans);
  return { names, codes, offsets, spans, errorAt: (row, message) => errorAt(role, row, message) };
}

const countTags = ({ offsets }: Given, row: number): number => offsets[row + 1]! - offsets[row]!;

function checkLengths(truth: Given, predicted: Given, { length, missing }: TaskRows): void {
  for (let row = 0; row < length; row++) {
    for (const given of [truth, predicted]) {
      if (given.spans.types.length === 0 || given.spans.list(row).length === 0) continue;
      throw given.errorAt(row, "it holds offsets, but other cells hold tags. Use one form for truth and predictions.");
    }
    const [expected, found] = [countTags(truth, row), countTags(predicted, row)];
    if (expected === found || missing?.[row]) continue;
    const message = `it has ${plural(found, "tag")}, but the truth has ${expected}. Predict one tag for each token.`;
    throw predicted.errorAt(row, message);
  }
}

/** Gives a row's tags, without the positions that the truth ignores. Each distinct tag is read once. */
function tagReader(given: Given, truth: Given, options: Options, scheme?: Scheme): (row: number) => Tag[] {
  const known = new Array<Tag | undefined>(given.names.length).fill(undefined);
  const ignored = truth.names.indexOf(IGNORED);
  function learn(code: number, row: number): Tag {
    const name = given.names[code]!;
    try {
      known[code] = readTag(name, options.tagNames);
    } catch (error) {
      throw given.errorAt(row, messageOf(error));
    }
    if (!scheme || `O${scheme.prefixes}`.includes(known[code].prefix)) return known[code];
    const message = `the tag ${quote(name)} is not of the scheme ${scheme.name}, which \`strict\` holds the file to.`;
    throw given.errorAt(row, `${message} Use one scheme, set the option \`scheme\`, or turn \`strict\` off.`);
  }
  return (row) => {
    const tags: Tag[] = [];
    for (let at = given.offsets[row]!, inTruth = truth.offsets[row]!; at < given.offsets[row + 1]!; at++, inTruth++) {
      const code = given.codes[at]!;
      if (truth.codes[inTruth] !== ignored) tags.push(known[code] ?? learn(code, row));
    }
    return tags;
  };
}

/** A table with a token a row would be scored a token at a time, which hides broken entities. */
function refuseLoneTokens(truth: Given, lengths: Float64Array, readTags: (row: number) => Tag[]): void {
  if (lengths.length < 2 || lengths.some((length) => length > 1)) return;
  const row = lengths.findIndex((_, index) => readTags(index).some(({ prefix }) => prefix === "I" || prefix === "E"));
  if (row < 0) return;
  throw truth.errorAt(
    row,
    "every row holds one tag, so an entity of several tokens is cut up. Give each sentence one row with a list " +
      "of tags, or save a token a line, parted by spaces or tabs, with a blank line after each sentence.",
  );
}

function arrangeTags(truth: Given, predicted: Given, rows: TaskRows, options: Options): Record<string, Column> {
  checkLengths(truth, predicted, rows);
  const readTruth = tagReader(truth, truth, options);
  function* listSentences(): Generator<Tag[]> {
    for (let row = 0; row < rows.length; row++) yield readTruth(row);
  }
  const scheme = options.strict ? (options.scheme ?? detectScheme(listSentences())) : undefined;
  const lengths = new Float64Array(rows.length);
  const [label, prediction] = [truth, predicted].map((given) => {
    const readTags = tagReader(given, truth, options, scheme);
    return packSpans(rows.length, (row) => {
      const tags = readTags(row);
      if (given === truth) lengths[row] = tags.length;
      return findEntities(tags, scheme);
    });
  });
  refuseLoneTokens(truth, lengths, readTruth);
  return { label: label!, prediction: prediction!, length: { type: "numbers", values: lengths } };
}

/** Explaining a mistake takes time for each pair of entities that overlap, so their depth has a limit. */
const MOST_OVERLAPPING = 1000;

function packOffsets({ spans, errorAt }: Given, rows: number): Column {
  return packSpans(rows, (row) => {
    const listed = spans.list(row);
    if (listed.length <= MOST_OVERLAPPING) return listed;
    const starts = Float64Array.from(listed, ({ start }) => start).sort();
    const ends = Float64Array.from(listed, ({ end }) => end).sort();
    const crowded = starts.find((start, at) => at >= MOST_OVERLAPPING && ends[at - MOST_OVERLAPPING]! > start);
    if (crowded === undefined) return listed;
    const limit = `past the limit of ${formatCount(MOST_OVERLAPPING)} entities that overlap in one place`;
    throw errorAt(row, `offset ${crowded} is ${limit}. Save the entities that the model chose, not every candidate.`);
  });
}

export const arrangeSpans: Arrange = (rows, settings, errorAt) => {
  const options = readOptions(settings.options);
  const truth = readGiven(rows, "label", errorAt);
  const predicted = readGiven(rows, "prediction", errorAt);
  if (truth.codes.length + predicted.codes.length > 0) {
    return { ...rows.columns, ...arrangeTags(truth, predicted, rows, options) };
  }
  return { ...rows.columns, label: packOffsets(truth, rows.length), prediction: packOffsets(predicted, rows.length) };
};
