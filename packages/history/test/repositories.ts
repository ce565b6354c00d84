import { type Commit, writeRepository } from "../../../examples/history/repository.js";
import { TestRepository } from "../../../test/support/repository.js";
import { traceHistory } from "../src/index.js";

export const CONFIG = { "predgate.yml": "predictions: p.csv\n" };

/** Rows `from` up to `to`, of which the odd ones are positive. The first `missed` positives of them all are missed. */
export function model(missed: number, { from = 0, to = 200, header = "id,label,prediction" } = {}): string {
  const rows = Array.from({ length: to - from }, (_, index) => from + index);
  return `${header}\n${rows.map((row) => `r${row},${row % 2},${row < 2 * missed ? 0 : row % 2}\n`).join("")}`;
}

/** A commit is its files, or `{ files, subject, tag }`. */
export function repository(...commits): TestRepository {
  const repo = new TestRepository();
  writeRepository(
    repo.root,
    commits.map((commit): Commit => ("files" in commit ? commit : { files: commit })),
  );
  return repo;
}

export const history = (repo: { root: string }, options = {}) => traceHistory({ directory: repo.root, ...options });

export const trace = async (repo: { root: string }, options = {}) => (await history(repo, options)).evaluations[0];

/** Each step's change in points of recall, or `error`. */
export function points({ steps }, metric = "recall") {
  const change = ({ delta } = { delta: null }) => (delta === null ? null : Math.round(100 * delta) + 0);
  return steps.map(({ metrics, error }) => (error === null ? change(metrics[metric]) : "error"));
}
