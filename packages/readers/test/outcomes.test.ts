import { describe, expect, test } from "vitest";
import { read, refusal } from "./files.js";

describe("the prediction", () => {
  test.each([
    ["label,predicted_label,prediction", "predicted_label", "prediction"],
    ["label,pred_label,prediction", "pred_label", "prediction"],
    ["label,predicted,y_pred", "predicted", "y_pred"],
    ["y_test,predicted_class,y_hat", "predicted_class", "y_hat"],
    ["true,forecast,prob", "forecast", "prob"],
  ])("is the column of labels in %s, and the fractions are the score", async (header, prediction, score) => {
    const result = await read(`${header}\n1,0,0.9\n0,0,0.2\n`);
    expect(result).toMatchObject({ predicted: ["0", "0"], columns: { prediction, score } });
  });

  test("is Weka's predicted class, not its confidence", async () => {
    const text = "inst#,actual,predicted,error,prediction\n1,1:a,1:a,,0.9\n2,2:b,3:c,+,0.4\n3,3:c,3:c,,1\n";
    expect((await read(text)).predicted).toEqual(["1:a", "3:c", "3:c"]);
  });

  test("stays the fractions where they are ratings", async () => {
    const text = "label,prediction,predicted_label\n1,1.2,1\n3,3.4,3\n5,4.4,4\n";
    expect(await read(text)).toMatchObject({ kind: "values", predicted: [1.2, 3.4, 4.4] });
  });

  test("is a tie between two columns of labels", async () => {
    expect(await refusal(read("label,pred,predicted\n1,1,0\n0,0,0\n"))).toMatch(/could each be the prediction/);
  });

  test.each([
    ["label,score,forecast\n1,0.9,sunny\n0,0.2,rain\n", { null: [0.9, 0.2] }],
    ["label,score,forecast\n1,0.9,12.5\n0,0.2,3.5\n", { null: [0.9, 0.2] }],
    ["label,forecast,news\nnews,0.1,0.9\nforecast,0.8,0.2\n", { forecast: [0.1, 0.8], news: [0.9, 0.2] }],
  ])("is not a fallback name that holds no labels, in %j", async (text, scores) => {
    expect(await read(text)).toMatchObject({ predicted: undefined, scores });
  });

  test("may be a forecast of quantities", async () => {
    expect(await read("expected,forecast\n1.5,2\n3,3.5\n")).toMatchObject({ kind: "values", predicted: [2, 3.5] });
  });
});

describe("a missing prediction", () => {
  const wrong = { missingPrediction: "wrong" } as const;

  test.each(["label,prediction\na,a\nb,\n", "label,prediction\n1.5,1\n2.5,NaN\n", "label,score\n1,0.9\n0,\n"])(
    "is an error that names the setting, in %j",
    async (text) => expect(await refusal(read(text))).toMatch(/line 3.*`missing-prediction: wrong`/),
  );

  test("is the other class of two, with the worst score", async () => {
    const result = await read("label,prediction,score\n1,,\n0,null,0.1\n1,1,0.8\n0,0,0.3\n", wrong);
    expect(result).toMatchObject({
      predicted: [..."0110"],
      scores: { null: [0, 1, 0.8, 0.3] },
      findings: ["missing-predictions"],
    });
  });

  test("follows `positive` where only scores predict", async () => {
    const result = await read("label,score\nham,\nspam,\nspam,0.7\n", { ...wrong, positive: "spam" });
    expect(result.scores).toEqual({ null: [1, 0, 0.7] });
  });

  test("is no class of several, and a true label called None stays one", async () => {
    const text = "label,prediction,p_a,p_b,p_None\na,,,,\nb,b,0,1,0\nNone,None,0,0,1\n";
    expect(await read(text, wrong)).toMatchObject({
      predicted: ["(missing)", "b", "None"],
      scores: { a: [0, 0, 0], b: [0.5, 1, 0], None: [0.5, 0, 1] },
    });
  });

  test("is the farthest true value in a regression", async () => {
    expect((await read("label,prediction\n1.5,\n2,2\n9,\n", wrong)).predicted).toEqual([9, 2, 1.5]);
  });
});

describe("a gap in the scores", () => {
  const text = "label,prediction,score\n1,1,0.9\n0,0,?\n";

  test.each([text, "label,prediction,p_a,p_b\na,a,0.9,0.1\nb,b,,\n"])("leaves them out of %j", async (file) => {
    expect(await read(file)).toMatchObject({ scores: undefined, findings: ["scores-unused"] });
  });

  test("is an error where they were named", async () => {
    expect(await refusal(read(text, { scoreColumn: "score" }))).toMatch(/line 3, column `score`/);
  });
});

describe("another task", () => {
  const withLabels = (labels) => `label,prediction\n${labels.map((label) => `${label},${label}`).join("\n")}\n`;

  test.each([
    [["O", "B-PER", "I-PER"], ["possible-spans"]],
    [["cat", "dog", "cat dog"], ["possible-multilabel"]],
    [["B-cell", "T-cell", "NK"], []],
    [["O", "A", "B-", "B+"], []],
    [["York", "New York", "Bora", "Bora Bora"], []],
  ])("is suspected of %j by %j, until `task` is set", async (labels, findings) => {
    expect((await read(withLabels(labels))).findings).toEqual(findings);
    expect((await read(withLabels(labels), { task: "multiclass" })).findings).toEqual([]);
  });

  test("sentences are not classes, until `task` says so", async () => {
    const sentences = Array.from({ length: 10 }, (_, row) => `turn left at exit ${row}`);
    expect(await refusal(read(withLabels(sentences)))).toContain("`transcripts`");
    expect((await read(withLabels(sentences), { task: "multiclass" })).findings).toEqual([]);
    expect((await read(withLabels([...sentences, ...sentences]))).findings).toEqual([]);
  });
});
