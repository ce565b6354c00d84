"""BLEU and chrF of each side, with the paired bootstrap that `sacrebleu --paired-bs` runs."""

import json

from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.significance import PairedTest
from sides import read_sides

sides = read_sides()
references = [sides["base"][0]]
systems = [(side, outputs) for side, (_, outputs) in sides.items()]
metrics = {"bleu": BLEU(references=references), "chrf": CHRF(references=references)}
_, scores = PairedTest(systems, metrics, references=None, test_type="bs")()
print(json.dumps({side: {"bleu": scores["BLEU"][at].score, "chrf": scores["chrF2"][at].score} for at, side in enumerate(sides)}))
