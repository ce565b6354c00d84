"""Writes answers.json: random boxes and masks, with what pycocotools gives for them. Run it in this folder."""

import contextlib
import copy
import io
import json
import random

import numpy as np
from pycocotools import mask as masks
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

NAMES = "map map_50 map_75 map_small map_medium map_large mar_1 mar_10 mar mar_small mar_medium mar_large".split()
WIDTH, HEIGHT = 160, 130
rng = random.Random(7)


def draw_box(grid):
    """On a coarse grid, overlaps tie with each other and with the limits, and areas with the ends of the sizes."""
    width, height = (rng.choice([8, 16, 32, 32, 48, 96, 96, 112]) for _ in range(2))
    return [rng.randrange(0, 48, grid), rng.randrange(0, 32, grid), width, height]


def move(box, grid):
    moved = [side + grid * rng.choice([0, 0, 0, -1, 1]) for side in box]
    return moved[:2] + [max(0, side) for side in moved[2:]]


def draw_polygon(box):
    x, y, width, height = box
    angles = sorted(rng.uniform(0, 2 * np.pi) for _ in range(rng.randint(4, 7)))
    corners = [(x + width * (0.5 + 0.7 * np.cos(a)), y + height * (0.5 + 0.7 * np.sin(a))) for a in angles]
    return [round(float(side), 1) for corner in corners for side in corner]


def to_rle(polygons, width=WIDTH, height=HEIGHT):
    rle = masks.merge(masks.frPyObjects(polygons, height, width))
    return {"size": rle["size"], "counts": rle["counts"].decode()}


def to_runs(polygons):
    pixels = masks.decode(to_rle(polygons)).flatten("F")
    edges = [0, *(np.flatnonzero(np.diff(pixels, prepend=0))), len(pixels)]
    return {"size": [HEIGHT, WIDTH], "counts": [int(run) for run in np.diff(edges)]}


def draw_case(shape, grid, with_boxes):
    images = [{"id": id, "width": WIDTH, "height": HEIGHT} for id in rng.sample(range(1, 200), 6 if shape == "bbox" else 4)]
    truth, results = [], []
    for image in images:
        for _ in range(rng.randint(0 if truth else 3, 5)):
            box, label, crowd = draw_box(grid), rng.randint(1, 3), int(rng.random() < 0.15)
            common = {"image_id": image["id"], "category_id": label}
            area = box[2] * box[3] * rng.choice([1, 1, 0.5])
            truth.append({"id": len(truth) + 1, **common, "bbox": box, "area": area, "iscrowd": crowd})
            polygons = [draw_polygon(box) for _ in range(rng.randint(1, 2))]
            if shape == "segm":
                truth[-1]["segmentation"] = to_runs(polygons) if crowd else polygons
            for _ in range(rng.choice([0, 1, 1, 2, 3] if shape == "segm" else [0, 1, 2, 3, 3, 12])):
                found = {**common, "score": rng.randint(1, 10) / 10}
                if rng.random() < 0.15:
                    found["category_id"] = rng.randint(1, 4)
                if with_boxes:
                    found["bbox"] = move(box, grid)
                if shape == "segm":
                    found["segmentation"] = to_rle([[side + rng.gauss(0, 2) for side in part] for part in polygons])
                results.append(found)
    rng.shuffle(truth)
    rng.shuffle(results)
    categories = [{"id": id, "name": f"class {id}"} for id in range(1, 5)]
    return {"info": {}, "images": images, "annotations": truth, "categories": categories}, results


def measure(document, results, shape):
    truth = COCO()
    truth.dataset = copy.deepcopy(document)
    truth.createIndex()
    run = COCOeval(truth, truth.loadRes(copy.deepcopy(results)), shape)
    run.evaluate()
    run.accumulate()
    run.summarize()
    metrics = {name: None if value < 0 else value for name, value in zip(NAMES, run.stats)}
    by_class = run.eval["precision"][:, :, :, 0, 2].mean(axis=(0, 1))
    whole = [each for each in run.evalImgs if each and each["aRng"] == run.params.areaRng[0]]
    counted = [(np.array(each["dtScores"]) >= 0.25) & ~each["dtIgnore"][0].astype(bool) for each in whole]
    hits = sum((keep & (each["dtMatches"][0] > 0)).sum() for keep, each in zip(counted, whole))
    metrics["precision"] = hits / sum(keep.sum() for keep in counted)
    metrics["recall"] = hits / sum(1 - box["iscrowd"] for box in document["annotations"])
    return metrics, {f"class {at + 1}": value for at, value in enumerate(by_class) if value >= 0}


cases = []
kinds = [("bbox", grid, True) for grid in [1, 2, 4, 8] * 3] + [("segm", 2, boxes) for boxes in [True, False] * 2]
for shape, grid, with_boxes in kinds:
    document, results = draw_case(shape, grid, with_boxes)
    with contextlib.redirect_stdout(io.StringIO()):
        metrics, classes = measure(document, results, shape)
    cases.append({"shape": "box" if shape == "bbox" else "mask", "truth": document, "results": results, "metrics": metrics, "classes": classes})

# Corners off the image, on the middles of pixels and on top of each other, and edges that cross.
polygons = []
for _ in range(150):
    step = rng.choice([0.01, 0.1, 0.5, 1, 4])
    parts = [[round(round(rng.uniform(-5, 18) / step) * step, 2) for _ in range(2 * rng.randint(3, 6))] for _ in range(rng.randint(1, 2))]
    polygons.append({"parts": parts, "counts": to_rle(parts, 13, 11)["counts"]})

with open("answers.json", "w") as file:
    json.dump({"cases": cases, "polygons": polygons}, file, separators=(",", ":"))
    file.write("\n")
