"""Writes answers.json: random texts in several scripts, with what jiwer and sacreBLEU make of them."""

import json
import random
import unicodedata
from importlib.metadata import version
from pathlib import Path

import jiwer
from sacrebleu.metrics import BLEU, CHRF

random.seed(3)

WORDS = {
    "latin": "the cat sat on a mat Über İstanbul naïve cafe\u0301 don't well-lit".split(),
    "punctuation": "1,250.75 3-5 .5 5. a.b (so) &amp; &quot;x&quot; &amp;lt; <skipped> $9 ... ,, 1..2 a/b {x} ~ _ ¿qué?".split(),
    "cyrillic": "кот сидел на Коврике и ёж ΟΔΟΣ λόγος, «да» — нет.".split(),
    "arabic": "قطة على السجادة، في البيت؟ ٣.٥ حَرَكة שלום".split(),
    "devanagari": "बिल्ली चटाई पर बैठी है। क्षमा २,५".split(),
    "chinese": list("猫坐在垫子上了。，𠮷野家") + ["A-6", " "],
    "japanese": ["猫", "が", "マット", "の", "上", "に", "、", "。", "コーヒー", "６"],
    "thai": ["แมว", "นั่ง", "บน", "เสื่อ", "ที่", "บ้าน", " "],
    "emoji": ["👩‍👩‍👧", "🙂", "𝒳", "ok", "a\u200bb", "\ufeff", "한국어", "말"],
}
UNSPACED = {"chinese", "japanese", "thai"}
SPACES = [" "] * 12 + ["  ", "\t", "\u00a0", "\u3000", "\x1f", "\x85", "\n", "-\n"]


def damage(words, vocabulary, rate):
    damaged = []
    for word in words:
        if random.random() > rate:
            damaged.append(word)
        else:
            damaged += random.choice([[], [random.choice(vocabulary)], [word, random.choice(vocabulary)]])
    return damaged


def spell(words, script):
    return "".join(word + ("" if script in UNSPACED else random.choice(SPACES)) for word in words)


def tidy(text):
    return " ".join(text.split())


def normalise(text):
    return tidy("".join(each for each in text.lower() if not unicodedata.category(each).startswith("P")))


def error_rates(references, outputs, script):
    words = jiwer.process_words(references, outputs)
    characters = jiwer.process_characters(references, outputs)
    gated = characters if script in UNSPACED else words
    size = gated.hits + gated.substitutions + gated.deletions
    return {
        "wer": words.wer,
        "cer": characters.cer,
        "substitution_rate": gated.substitutions / size,
        "deletion_rate": gated.deletions / size,
        "insertion_rate": gated.insertions / size,
    }


def make_case(script, lengths, rate, most_references):
    vocabulary = WORDS[script]
    references, outputs = [], []
    for length in lengths:
        words = random.choices(vocabulary, k=length)
        count = random.randint(1, most_references) if length > 3 else 1
        references.append([spell(damage(words, vocabulary, 0.2 * (index > 0)), script) for index in range(count)])
        outputs.append(spell(damage(words, vocabulary, rate), script))
    streams = [[each[index] if index < len(each) else None for each in references] for index in range(most_references)]
    first = [each[0] for each in references]
    return {
        "name": f"{script}, {len(lengths)} rows of up to {max(lengths)} words",
        "references": references,
        "outputs": outputs,
        "transcripts": error_rates([tidy(each) for each in first], [tidy(each) for each in outputs], script),
        "normalised": error_rates([normalise(each) for each in first], [normalise(each) for each in outputs], script),
        "bleu": {name: BLEU(tokenize=name).corpus_score(outputs, streams).score for name in ["13a", "char", "none"]},
        "chrf": CHRF().corpus_score(outputs, streams).score,
    }


cases = []
for script in WORDS:
    cases.append(make_case(script, [0, 1, 2] + random.choices(range(4, 14), k=6), 0.3, 3))
    # So few words leave some n-grams with no hit, which BLEU smooths.
    cases.append(make_case(script, [5, 6], 0.7, 1))
# Lengths on either side of a multiple of 32, where the edit distance starts another band.
cases.append(make_case("latin", [31, 32, 33, 64, 65, 400], 0.6, 1))
cases.append(make_case("chinese", [33, 700], 0.4, 1))

versions = {name: version(name) for name in ["jiwer", "sacrebleu"]}
lines = ",\n".join(json.dumps(case, ensure_ascii=False) for case in cases)
Path(__file__).with_name("answers.json").write_text(f'{{"versions": {json.dumps(versions)}, "cases": [\n{lines}\n]}}\n')
