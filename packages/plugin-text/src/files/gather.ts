// Joins a file of plain text to its references.
import { type Finding, formatCount, type Gathering, plural, quote, quoteList, type TaskFile } from "@predgate/core";
import { readOption } from "../options.js";
import { readLines, readUtterances } from "./lines.js";
import { isPlainText, isSurelyTable } from "./plain.js";

const NO_LAYOUT =
  "this is plain text, with no header. Give the references' file as `truth`, and set the option `layout` to `lines` " +
  "(a text a line), `kaldi` (`id words`) or `trn` (`words (id)`). A table needs a header, such as `reference,hypothesis`.";

async function joinByPosition({ predictions, add }: Gathering, truth: TaskFile): Promise<void> {
  const [references, outputs] = [await readLines(truth), await readLines(predictions)];
  if (outputs.length !== references.length) {
    const lengths = `it has ${plural(outputs.length, "line")}, but ${quote(truth.name)} has ${formatCount(references.length)}.`;
    throw predictions.errorAt(undefined, `${lengths} Write a line for each reference, even if it is empty.`);
  }
  for (const [index, prediction] of outputs.entries())
    add({ label: references[index]!, prediction }, { line: index + 1 });
}

function noteMissing(ids: string[]): Finding {
  return {
    code: "missing-utterances",
    severity: "warning",
    title: "Some utterances have no prediction",
    message: `The predictions lack ${plural(ids.length, "utterance")}, and each counts as empty: ${quoteList(ids, 5)}.`,
    remedies: ["Write a line for every utterance, with its id alone where nothing was heard"],
    data: { utterances: ids.length },
  };
}

function noteAlternatives(lines: number): Finding {
  return {
    code: "alternatives",
    severity: "notice",
    title: "Only the first alternative is read",
    message: `${plural(lines, "line offers", "lines offer")} alternatives, such as \`{ a / b }\`. sclite takes the best one, so it may count fewer errors.`,
    data: { lines },
  };
}

async function joinById(
  { predictions, add, note }: Gathering,
  truth: TaskFile,
  layout: "kaldi" | "trn",
): Promise<void> {
  const [references, outputs] = [await readUtterances(truth, layout), await readUtterances(predictions, layout)];
  for (const [key, { id, line }] of outputs) {
    if (references.has(key)) continue;
    throw predictions.errorAt(
      line,
      `${quote(truth.name)} has no utterance ${quote(id)}. Add it there, or remove it here.`,
    );
  }
  if (outputs.size === 0)
    throw predictions.errorAt(undefined, "it holds no utterance. Did the step that writes it fail?");
  const missing: string[] = [];
  for (const [key, { id, text }] of references) {
    const output = outputs.get(key);
    if (!output) missing.push(id);
    add({ label: text, prediction: output?.text ?? "" }, { id, line: output?.line, unpredicted: !output });
  }
  if (missing.length > 0) note(noteMissing(missing));
  const offering = [...references.values(), ...outputs.values()].filter(({ hasAlternatives }) => hasAlternatives);
  if (offering.length > 0) note(noteAlternatives(offering.length));
}

/** Reads both files in the layout that the option names. Without it, they must be tables. */
export async function gatherTexts(files: Gathering): Promise<boolean> {
  const { predictions, truth, settings } = files;
  const layout = readOption(settings, "layout");
  const both = truth ? [predictions, truth] : [predictions];
  if (layout === undefined) {
    const plain = both.find(isPlainText);
    if (plain) throw plain.errorAt(undefined, NO_LAYOUT);
    return false;
  }
  const table = both.find(isSurelyTable);
  if (table) {
    const fix = "Remove the option, or save both files as plain text.";
    throw table.errorAt(undefined, `this is a table, but the option \`layout\` is ${quote(layout)}. ${fix}`);
  }
  if (!truth) throw predictions.errorAt(undefined, "plain text holds no references. Name their file with `truth`.");
  await (layout === "lines" ? joinByPosition(files, truth) : joinById(files, truth, layout));
  return true;
}
