// SQuAD's own two files: articles that hold the questions, and one object with an answer for each question's id.
import { type Cell, type Gathering, plural, quote, quoteList, readJson, type TaskFile } from "@predgate/core";

interface Entry {
  cell: Cell;
  question?: Cell;
  columns?: Record<string, Cell>;
}

interface Article {
  title?: string;
  paragraphs: { qas: { id: string; question?: string; answers: Cell }[] }[];
}

export const holdsArticles = (opening: string): boolean =>
  /^\s*\{.*?"data"\s*:\s*\[.*?"paragraphs"\s*:\s*\[/s.test(opening);

/** JSON Lines, and a single row, also open with a key and a text. */
export const holdsAnswersById = (opening: string): boolean =>
  /^\s*\{\s*"(?:[^"\\]|\\.)*"\s*:\s*(?:"|null)/.test(opening) &&
  !/\}\s*\n\s*\{|"(?:id|prediction\w*|output|response)"\s*:|"\s*:\s*[[{]/i.test(opening.replace(/\\./g, ""));

const CUT_SHORT = "Is it cut short?";

async function readArticles(file: TaskFile): Promise<Map<string, Entry>> {
  const { data } = await readJson(file, CUT_SHORT);
  const listed = <Item>(items: Item[], key: string): Item[] => {
    if (Array.isArray(items) && items.every((item) => typeof item === "object" && item !== null)) return items;
    throw file.errorAt(undefined, `a ${quote(key)} is not a list of objects, as it is in SQuAD's files.`);
  };
  const questions = new Map<string, Entry>();
  for (const { title = "", paragraphs } of listed(data as unknown as Article[], "data")) {
    for (const { id, question = null, answers = null } of listed(paragraphs, "paragraphs").flatMap(({ qas }) =>
      listed(qas, "qas"),
    )) {
      if (id === undefined || questions.has(String(id)))
        throw file.errorAt(
          undefined,
          `a question has ${id === undefined ? "no id" : `the repeated id ${quote(String(id))}`}.`,
        );
      questions.set(String(id), { cell: answers, question, columns: { title } });
    }
  }
  return questions;
}

async function readTable(file: TaskFile, role: string): Promise<Map<string, Entry>> {
  return new Map((await file.rows(role)).map(({ id, cell }) => [id, { cell }]));
}

async function readAnswersById(file: TaskFile): Promise<Map<string, Entry>> {
  return new Map(Object.entries(await readJson(file, CUT_SHORT)).map(([id, cell]) => [id, { cell }]));
}

/** Either file may also be an ordinary table. Where both are, predgate reads them. */
export async function gatherQuestions({ predictions, truth, add, note }: Gathering): Promise<boolean> {
  const isById = holdsAnswersById(predictions.opening);
  if (!truth || !(isById || holdsArticles(truth.opening))) return false;
  const questions = await (holdsArticles(truth.opening) ? readArticles(truth) : readTable(truth, "label"));
  const answers = await (isById ? readAnswersById(predictions) : readTable(predictions, "prediction"));
  for (const [id, { cell, question, columns }] of questions) {
    add({ label: cell, prediction: answers.get(id)?.cell ?? null, question: question! }, { id, columns });
    answers.delete(id);
  }
  if (answers.size > 0) {
    const message = `The metrics leave out ${plural(answers.size, "answer")} to no question of the truth: ${quoteList([...answers.keys()], 5)}.`;
    note({ code: "unknown-questions", severity: "notice", message, data: { answers: answers.size } });
  }
  return true;
}
