"""Writes the synthetic files of invoices, assistant, dictation and weather. No model is trained: each side copies
the truth with seeded mistakes, and the pull request has one habit more."""

import copy
import json
import random
from pathlib import Path

TOWNS = ["Lyon", "Osaka", "Porto", "Quito", "Tartu", "Cape Town"]
DAYS = {"Montag": "Monday", "Dienstag": "Tuesday", "Freitag": "Friday", "Sonntag": "Sunday"}
SKIES = {"Regen": "rain", "Schnee": "snow", "Nebel": "fog", "starken Wind": "strong wind"}
ROWS = 60


def chance(share):
    return random.random() < share


def invoice():
    goods = random.sample(["cups", "twine", "nails", "trays"], random.randint(1, 2))
    items = [{"name": name, "price": random.randint(2, 40)} for name in goods]
    vendor = {"name": random.choice(["Mill", "Harbour", "Corner"]) + " Stores", "town": random.choice(TOWNS)}
    truth = {"vendor": vendor, "total": sum(item["price"] for item in items), "items": items}
    base = copy.deepcopy(truth)
    if chance(0.1):
        base["total"] = items[0]["price"]
    pr = copy.deepcopy(base)
    if chance(0.3):
        pr["vendor"]["town"] = None if chance(0.4) else "Tartu"
    return [{"expected": truth, "output": output} for output in (base, pr)]


def tool_call():
    town, day = random.choice(TOWNS), random.randint(1, 28)
    name, arguments = random.choice([("weather", {"town": town}), ("book_room", {"town": town, "day": day})])
    truth = [{"name": name, "arguments": arguments}]
    base = [] if chance(0.05) else truth
    pr = copy.deepcopy(base)
    if pr and name == "book_room" and chance(0.35):
        pr[0]["arguments"]["day"] = day + 1
    return [{"expected": truth, "output": output} for output in (base, pr)]


def utterance():
    thing, place = random.choice(["door", "window", "gate"]), random.choice(["front", "back", "kitchen"])
    said = f"{random.choice(['lock', 'open'])} the {place} {thing} at {random.choice(['nine', 'ten', 'noon'])}"
    base = said.replace("nine", "night") if chance(0.5) else said
    pr = base.replace("lock", "look") if chance(0.4) else base
    pr = pr.replace("the ", "") if chance(0.1) else pr
    return [{"reference": said, "hypothesis": heard} for heard in (base, pr)]


def forecast():
    (tag, day), (wetter, sky) = random.choice(list(DAYS.items())), random.choice(list(SKIES.items()))
    town = random.choice(TOWNS)
    source, reference = f"Am {tag} erwarten wir {wetter} in {town}.", f"On {day} we expect {sky} in {town}."
    base = reference.replace("expect", "await") if chance(0.3) else reference
    pr = "" if chance(0.04) else base.split(" in ")[0] + "." if chance(0.25) else base
    return [{"source": source, "reference": reference, "translation": output} for output in (base, pr)]


for name, draw in {"invoices": invoice, "assistant": tool_call, "dictation": utterance, "weather": forecast}.items():
    random.seed(1)
    folder = Path(__file__).with_name(name)
    folder.mkdir(exist_ok=True)
    pairs = [draw() for _ in range(ROWS)]
    for side, file in enumerate(["base.jsonl", "pr.jsonl"]):
        lines = [json.dumps({"id": f"{name[0]}{row}", **pair[side]}) + "\n" for row, pair in enumerate(pairs)]
        (folder / file).write_text("".join(lines))
