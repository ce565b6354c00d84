// Small files for every shipped task, whose every free text can carry a marker.

const CLASSES = ["red", "green", "blue"];
const call = (name, city) => [{ name, arguments: { city } }];
const words = (row, mark, isRight) => `${mark} one ${isRight ? CLASSES[row % 3] : `${mark}x`} two three ${mark}${row}`;

/** For each task: a row's truth and output. `mark` goes into every cell that is not a true class or a number. */
export const TASK_ROWS = {
  binary: (row, isRight, mark) => ({
    label: row % 2 ? "yes" : "no",
    prediction: isRight ? (row % 2 ? "yes" : "no") : `${mark} failed`,
  }),
  multiclass: (row, isRight, mark) => ({ label: CLASSES[row % 3], prediction: isRight ? CLASSES[row % 3] : mark }),
  regression: (row, isRight) => ({ label: row + 0.5, prediction: row + (isRight ? 0.75 : 9) }),
  measures: (row, isRight) => ({ quality: isRight ? 0.5 + (row % 5) / 10 : 0.1 }),
  multilabel: (row, isRight, mark) => ({ label: [CLASSES[row % 3]], prediction: [isRight ? CLASSES[row % 3] : mark] }),
  spans: (row, isRight, mark) => ({
    tokens: [`${mark}${row}`, mark, `${mark}s`],
    label: ["B-PER", "O", "B-LOC"],
    prediction: isRight ? ["B-PER", "O", "B-LOC"] : ["O", `B-${mark}`, "B-PER"],
  }),
  retrieval: (row, isRight, mark) => ({
    query: `${mark} query ${row}`,
    relevant: [`${mark}${row}`],
    retrieved: [`${mark}${isRight ? row : "x"}`, mark],
  }),
  answers: (row, isRight, mark) => ({
    question: `${mark} question ${row}`,
    answer: `${mark}${row}`,
    prediction: isRight ? `${mark}${row}` : `${mark} refused`,
  }),
  fields: (row, isRight, mark) => ({
    label: { city: `${mark}${row}`, name: mark },
    prediction: { city: `${mark}${isRight ? row : "x"}`, name: mark },
  }),
  "tool-calls": (row, isRight, mark) => ({
    label: call("weather", `${mark}${row}`),
    prediction: call(isRight || row % 2 ? "weather" : mark, `${mark}${isRight ? row : "x"}`),
  }),
  detection: (row, isRight, mark) => ({
    file_name: `${mark}${row}.jpg`,
    label: { boxes: [[row, 0, row + 40, 40]], labels: [CLASSES[row % 3]] },
    prediction: { boxes: [[row, 0, row + 40, 40]], labels: [isRight ? CLASSES[row % 3] : mark], scores: [0.9] },
  }),
  quantiles: (row, isRight) => ({ label: row, q10: row - (isRight ? 1 : 9), q90: row + (isRight ? 1 : 9) }),
  transcripts: (row, isRight, mark) => ({ label: words(row, mark, true), prediction: words(row, mark, isRight) }),
  translations: (row, isRight, mark) => ({ label: words(row, mark, true), prediction: words(row, mark, isRight) }),
};

export const settingsOf = (task) => ({ task, ...(task === "measures" && { measures: { quality: {} } }) });

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** Nested values become JSON in their cells, as `json.dumps` leaves them. */
export function csvLines(rows) {
  const cell = (value) =>
    `"${(typeof value === "object" ? JSON.stringify(value) : String(value)).replaceAll('"', '""')}"`;
  return `${[Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map(cell))].join("\n")}\n`;
}
