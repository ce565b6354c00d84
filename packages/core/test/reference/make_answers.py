"""Writes answers.json: seeded inputs with scikit-learn's and SciPy's answers. Run it from this folder."""

import json

import numpy as np
import sklearn
from scipy import special, stats
from sklearn import metrics

rng = np.random.default_rng(7)


def label_answers(truth, predicted, weights):
    common = dict(labels=np.unique(truth), sample_weight=weights, zero_division=0)
    answers = {
        "accuracy": metrics.accuracy_score(truth, predicted, sample_weight=weights),
        "balanced_accuracy": metrics.recall_score(truth, predicted, average="macro", **common),
        "mcc": metrics.matthews_corrcoef(truth, predicted, sample_weight=weights),
        "kappa": metrics.cohen_kappa_score(truth, predicted, sample_weight=weights),
    }
    for average in ("macro", "micro", "weighted"):
        values = metrics.precision_recall_fscore_support(truth, predicted, average=average, **common)
        answers |= {f"{name}_{average}": value for name, value in zip(("precision", "recall", "f1"), values)}
    binary = set(truth) == {0, 1}
    average = "binary" if binary else "macro"
    values = metrics.precision_recall_fscore_support(truth, predicted, average=average, **common)
    answers |= dict(zip(("precision", "recall", "f1"), values))
    answers["fbeta"] = metrics.fbeta_score(truth, predicted, beta=2, average=average, **common)
    answers["iou"] = metrics.jaccard_score(truth, predicted, average=average, **common)
    if binary:
        answers["specificity"] = metrics.recall_score(truth, predicted, pos_label=0, sample_weight=weights)
    return answers


def label_case(name, shares, weighted, stray=False):
    truth = rng.choice(len(shares), 80, p=shares)
    predicted = np.where(rng.random(80) < 0.7, truth, rng.integers(0, len(shares) + stray, 80))
    if stray:
        predicted[predicted == 2] = 0
    weights = rng.gamma(1, 1, 80).round(2) + 0.01 if weighted else None
    per_class = metrics.f1_score(truth, predicted, average=None, labels=np.unique(truth), sample_weight=weights)
    return dict(name=name, truth=truth, predicted=predicted, weights=weights, classF1=per_class,
                answers=label_answers(truth, predicted, weights))


def score_case(name, classes, weighted, digits):
    truth = rng.integers(0, classes, 60)
    logits = (rng.normal(size=(60, classes)) + 1.5 * np.eye(classes)[truth]).round(digits)
    weights = rng.gamma(1, 1, 60).round(2) + 0.01 if weighted else None
    if classes == 2:
        scores, target = logits[:, 1], truth
        precision, recall, thresholds = metrics.precision_recall_curve(truth, scores, sample_weight=weights)
        false_positives = metrics.roc_curve(truth, scores, sample_weight=weights, drop_intermediate=False)[0]
        curve = dict(threshold=thresholds[::-1], precision=precision[-2::-1], recall=recall[-2::-1],
                     falsePositiveRate=false_positives[1:])
    else:
        scores, target, curve = special.softmax(logits, axis=1), np.eye(classes)[truth], None
    return dict(name=name, truth=truth, scores=logits[:, 1] if classes == 2 else logits, weights=weights, curve=curve,
                rocAuc=metrics.roc_auc_score(target, scores, sample_weight=weights),
                averagePrecision=metrics.average_precision_score(target, scores, sample_weight=weights))


def delong_case():
    truth = rng.integers(0, 2, 60)
    base = special.expit(rng.normal(size=60) + 2 * truth - 1).round(2)
    head = special.expit(special.logit(base) + rng.normal(size=60)).round(2)
    wins = [np.sign(s[truth == 1][:, None] - s[truth == 0][None, :]) / 2 + 0.5 for s in (base, head)]
    change = wins[1] - wins[0]
    variance = sum(change.mean(axis=axis).var(ddof=1) / change.shape[1 - axis] for axis in (0, 1))
    interval = stats.norm.interval(0.95, change.mean(), np.sqrt(variance))
    paired = stats.ttest_rel((head - truth) ** 2, (base - truth) ** 2).confidence_interval()
    return dict(truth=truth, base=base, head=head, rocAucInterval=interval, squaredErrorInterval=list(paired))


def bootstrap_case():
    # Rows of truth, base, PR and how many there are.
    cells = [[1, 1, 1, 240], [1, 1, 0, 36], [1, 0, 1, 12], [1, 0, 0, 22], [0, 0, 0, 640], [0, 0, 1, 14], [0, 1, 0, 19], [0, 1, 1, 17]]
    columns = np.repeat(np.array(cells)[:, :3], np.array(cells)[:, 3], axis=0).T

    def change(truth, base, head, axis):
        f1 = lambda side: 2 * (truth * side).sum(axis) / (truth.sum(axis) + side.sum(axis))
        return f1(head) - f1(base)

    result = stats.bootstrap(columns, change, paired=True, method="percentile", n_resamples=20000, rng=rng)
    return dict(cells=cells, f1Interval=list(result.confidence_interval))


answers = {
    "scikit-learn": sklearn.__version__,
    "labels": [
        label_case("binary", [0.7, 0.3], False),
        label_case("binary, weighted", [0.85, 0.15], True),
        label_case("five classes", [0.4, 0.3, 0.15, 0.1, 0.05], False),
        label_case("five classes, weighted", [0.4, 0.3, 0.15, 0.1, 0.05], True),
        label_case("a class never predicted, and a stray label", [0.4, 0.4, 0.2], True, stray=True),
    ],
    "scores": [
        score_case("binary", 2, False, 6),
        score_case("binary, tied and weighted", 2, True, 0),
        score_case("four classes", 4, False, 3),
        score_case("four classes, weighted", 4, True, 3),
    ],
    "delong": delong_case(),
    "bootstrap": bootstrap_case(),
}
with open("answers.json", "w") as file:
    json.dump(answers, file, default=lambda value: value.tolist(), separators=(",", ":"))
    file.write("\n")
