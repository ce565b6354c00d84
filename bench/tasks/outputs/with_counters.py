"""Micro F1 of the calls, as a team would write it by hand: no text is normalised, and no tool has its own figures."""

import json
from collections import Counter

from sides import print_sides


def spell(name, arguments):
    return name, json.dumps({key: value for key, value in arguments.items() if value is not None}, sort_keys=True)


def count_right(truth, output):
    expected = Counter(spell(call["name"], call["arguments"]) for call in truth)
    given = Counter(spell(call["function"]["name"], json.loads(call["function"]["arguments"])) for call in output)
    return (expected & given).total()


def measure(truths, outputs):
    right = sum(map(count_right, truths, outputs))
    expected, given = sum(map(len, truths)), sum(map(len, outputs))
    return {"f1": 2 * right / (expected + given), "recall": right / expected}


print_sides(measure)
