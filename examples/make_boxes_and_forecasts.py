"""Makes the synthetic files in `shelves` and `demand`. It needs only Python."""

import json
import math
import random
from pathlib import Path
from statistics import NormalDist

HERE = Path(__file__).parent
CLASSES = ["bottle", "can", "carton"]


def save_list(items):
    return "[\n" + ",\n".join(json.dumps(item) for item in items) + "\n]"


def make_shelves():
    """The PR shrinks its input, so it misses more of the small objects and fits the others less well."""
    rng = random.Random(1)
    images = [{"id": n, "file_name": f"shelf-{n:02}.jpg", "width": 640, "height": 480} for n in range(1, 41)]
    truth, found = [], {"base": [], "pr": []}
    for image in images:
        for place in rng.sample(range(8), rng.randint(2, 5)):
            size = rng.choice([22, 28, 50, 70, 110])
            box = [20 + 150 * (place % 4), 220 + 230 * (place // 4) - round(1.2 * size), size, round(1.2 * size)]
            common = {"image_id": image["id"], "category_id": rng.randint(1, len(CLASSES))}
            truth.append({"id": len(truth) + 1, **common, "bbox": box, "area": box[2] * box[3], "iscrowd": 0})
            ease, errors = rng.gauss(1.5, 1), [rng.gauss(0, 1) for _ in box]
            for side, blur, penalty in [("base", 2, 0), ("pr", 2.6, 45 / size)]:
                score = 1 / (1 + math.exp(penalty - ease))
                moved = [round(value + blur * error, 1) for value, error in zip(box, errors)]
                found[side].append({**common, "bbox": moved, "score": round(score, 3)})
        stray = {"image_id": image["id"], "category_id": 1, "bbox": [rng.randint(0, 500), 10, 40, 50]}
        for side in found:
            found[side].append({**stray, "score": round(0.02 + 0.4 * rng.random() ** 2, 3)})
    categories = [{"id": n + 1, "name": name} for n, name in enumerate(CLASSES)]
    lists = {"images": images, "categories": categories, "annotations": truth}
    document = ",\n".join(f'"{name}": {save_list(items)}' for name, items in lists.items())
    (HERE / "shelves/truth.json").write_text("{" + document + "}\n")
    for side, results in found.items():
        (HERE / f"shelves/{side}.json").write_text(save_list(results) + "\n")


def make_demand():
    """The PR forgets that weekends sell more."""
    rng = random.Random(2)
    days = [(day, 60 if day % 7 > 4 else 40) for day in range(140)]
    sold = [round(rng.gauss(mean, 6)) for _, mean in days]
    for side in ["base", "pr"]:
        lines = ["id,actual,q10,q50,q90"]
        for (day, mean), actual in zip(days, sold):
            forecast = NormalDist(mean if side == "base" else 40, 6)
            lines.append(",".join([f"day-{day + 1}", str(actual), *(f"{forecast.inv_cdf(q):.1f}" for q in [0.1, 0.5, 0.9])]))
        (HERE / f"demand/{side}.csv").write_text("\n".join(lines) + "\n")


make_shelves()
make_demand()
