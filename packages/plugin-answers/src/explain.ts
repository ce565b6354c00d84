import { type Finding, formatCount, type Picked, quote } from "@predgate/core";
import { answerLoss, hasRightAnswer, readAnswer, scoreRow, showRow } from "./rows.js";
import type { AnswerScores } from "./score.js";
import { type Normalise, tokenise } from "./tokens.js";

/** The ways in which an answer gets worse, as the report words them. */
const KINDS = {
  empty: "now empty",
  wordier: "with extra words",
  shorter: "with words left out",
  reordered: "with the words in another order",
  partial: "partly right",
  different: "with no right word",
};
type Kind = keyof typeof KINDS;

/** Fewer equal answers than this may well be chance. */
const MIN_REPEATS = 3;
const SHOWN_LENGTH = 80;

interface WorseAnswer {
  position: number;
  kind: Kind;
  growth: number;
  /** The PR's answer, normalised. */
  words: string;
}

function classify(words: string, { precision, recall }: AnswerScores): Kind {
  if (words === "") return "empty";
  if (recall === 0) return "different";
  if (recall === 1) return precision === 1 ? "reordered" : "wordier";
  return precision === 1 ? "shorter" : "partial";
}

/** The worst first. */
function findWorseAnswers(base: Picked, head: Picked, normalise: Normalise): WorseAnswer[] {
  const worse: WorseAnswer[] = [];
  head.picked.forEach((row, position) => {
    const baseRow = base.picked[position]!;
    const answer = readAnswer(head.rows, row);
    if (answer !== "" && answer === readAnswer(base.rows, baseRow)) return;
    const scores = scoreRow(head.rows, row, normalise);
    const growth = answerLoss(scores) - answerLoss(scoreRow(base.rows, baseRow, normalise));
    if (growth <= 0) return;
    const words = tokenise(answer, normalise, "keep").join(" ");
    worse.push({ position, growth, words, kind: classify(words, scores) });
  });
  return worse.sort((a, b) => b.growth - a.growth);
}

/** The answers that share a key, the largest group first. */
function groupAnswers(answers: WorseAnswer[], key: "kind" | "words"): WorseAnswer[][] {
  const groups = new Map<string, WorseAnswer[]>();
  for (const answer of answers) {
    if (!groups.has(answer[key])) groups.set(answer[key], []);
    groups.get(answer[key])!.push(answer);
  }
  return [...groups.values()].sort((a, b) => b.length - a.length);
}

/** A sentence on one text that stands for many of the worse answers, such as a refusal or an error message. */
function describeRepeats(worse: WorseAnswer[], head: Picked): string {
  const repeats = groupAnswers(worse, "words").find((group) => group[0]!.words !== "") ?? [];
  if (repeats.length < Math.max(MIN_REPEATS, worse.length / 10)) return "";
  const { output } = showRow(head.rows, head.picked[repeats[0]!.position]!);
  return ` ${formatCount(repeats.length)} of them now say ${quote(output, SHOWN_LENGTH)}.`;
}

/** Counts the ways in which paired answers got worse. */
export function explainAnswers(base: Picked, head: Picked, normalise: Normalise): Finding[] {
  const worse = findWorseAnswers(base, head, normalise);
  if (worse.length === 0) return [];
  const kinds = groupAnswers(worse, "kind");
  const counts = kinds.map((group) => `${formatCount(group.length)} ${KINDS[group[0]!.kind]}`);
  return [
    {
      code: "answers-worse",
      severity: "notice",
      title: "How the answers got worse",
      message: `${counts.join(", ")}.${describeRepeats(worse, head)}`,
      data: { worse: worse.length, kinds: Object.fromEntries(kinds.map((group) => [group[0]!.kind, group.length])) },
    },
  ];
}

/** Where the column of right answers was saved empty, a model that says nothing would be perfect. */
export function explainNoReferences({ rows, picked }: Picked): Finding[] {
  if (picked.some((row) => hasRightAnswer(rows, row))) return [];
  return [
    {
      code: "no-references",
      severity: "warning",
      title: "No question has a right answer",
      message: "Every reference is empty, so only empty answers count as right. Check the column that holds them.",
      doubt: "no question has a right answer",
    },
  ];
}
