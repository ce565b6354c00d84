"""Micro F1 of the leaves, as a team would write it by hand: no text is normalised, and no field has its own figures."""

from scipy.optimize import linear_sum_assignment
from sides import print_sides


def count_leaves(value):
    if isinstance(value, (dict, list)):
        return sum(map(count_leaves, value.values() if isinstance(value, dict) else value))
    return int(value is not None)


def count_right(truth, output):
    if isinstance(truth, dict):
        return sum(count_right(value, output.get(key)) for key, value in truth.items())
    if not isinstance(truth, list):
        return int(truth == output)
    gains = [[count_right(item, other) for other in output] for item in truth]
    return sum(gains[row][column] for row, column in zip(*linear_sum_assignment(gains, maximize=True)))


def measure(truths, outputs):
    right = sum(map(count_right, truths, outputs))
    expected, given = count_leaves(truths), count_leaves(outputs)
    return {"f1": 2 * right / (expected + given), "recall": right / expected}


print_sides(measure)
