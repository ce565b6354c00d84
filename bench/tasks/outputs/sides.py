"""Reads the two files that the command line names."""

import json
import sys


def read(path):
    with open(path, encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    return [row["expected"] for row in rows], [row["output"] for row in rows]


def read_sides():
    return {"base": read(sys.argv[1]), "head": read(sys.argv[2])}


def print_sides(measure):
    print(json.dumps({side: measure(*columns) for side, columns in read_sides().items()}))
