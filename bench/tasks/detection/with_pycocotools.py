"""The twelve figures of both sides, with no interval: with_pycocotools.py BASE HEAD TRUTH."""

import contextlib
import json
import sys

from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

NAMES = "map map_50 map_75 map_small map_medium map_large mar_1 mar_10 mar mar_small mar_medium mar_large".split()


def measure(truth, path):
    run = COCOeval(truth, truth.loadRes(path), "bbox")
    run.evaluate()
    run.accumulate()
    run.summarize()
    return dict(zip(NAMES, run.stats))


base, head, truth_path = sys.argv[1:]
with contextlib.redirect_stdout(sys.stderr):
    truth = COCO(truth_path)
    figures = {"base": measure(truth, base), "head": measure(truth, head)}
print(json.dumps(figures))
