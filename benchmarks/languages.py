"""Words a second of normalising and splitting, on one core: python benchmarks/languages.py

It reads the public texts in $LOWRES_NER_DATA and writes results/languages.json. A word is what whitespace
separates, or a Tibetan syllable. "first" is a first pass over the text with nothing cached, and "again" is a
second pass. Script detection is included.
"""

import dataclasses
import gzip
import os
import re
import time
from pathlib import Path

from recording import save

from lowres_ner.plugin import registry

DATA = Path(os.environ["LOWRES_NER_DATA"])
HOSTILE = (
    "a",
    "a1.",
    "ـ",
    "بـ",
    "ه",
    "\ufedb",
    "a'",
    "xо",
    "ཀ",
    "\u0f72\u0fb1",
    "འི",
    "\u0301",
    "\u202f",
    ". ",
    "a@",
    "ٵ",
)


def news(code):
    return (DATA / f"ntrex/newstest2019-ref.{code}.txt").read_text(encoding="utf-8").splitlines()


def wikipedia(script):
    return gzip.decompress((DATA / f"uyghur-wikipedia/ug_{script}.txt.gz").read_bytes()).decode().splitlines()


def texts():
    """Language, what the text is, the model's script, and the lines."""
    kazakh = registry.languages["kk"]
    # No long text in the traditional script is at hand. This has real words' lengths and frequencies.
    letters = {0x430 + n: 0x1820 + n for n in range(32)} | {ord("ө"): 0x1840, ord("ү"): 0x1841, 0x451: 0x1842}
    traditional = [re.sub(r"(?<=\w)(?=ийн\b)", "\u202f", line.lower()).translate(letters) for line in news("mon")]
    amharic = (DATA / "masakhaner-amh/train.txt").read_text(encoding="utf-8").split("\n\n")
    yield "ug", "Arab, news", "Arab", news("uig")
    yield "ug", "Latn to Arab, Wikipedia", "Arab", wikipedia("latn")
    yield "ug", "Cyrl to Arab, Wikipedia", "Arab", wikipedia("cyrl")
    yield "bo", "Tibt, news", "Tibt", news("bod")
    yield "mn", "Cyrl, news", "Cyrl", news("mon")
    yield "mn", "Mong, news with its letters replaced", "Mong", traditional
    yield "kk", "Cyrl, news", "Cyrl", news("kaz")
    yield "kk", "Arab, transliterated news", "Arab", [kazakh.normalize(s, "Arab").text for s in news("kaz")]
    yield (
        "kk",
        "Latn to Cyrl, transliterated news",
        "Cyrl",
        [kazakh.normalize(s, "Latn").text for s in news("kaz")],
    )
    yield "und", "Ethi, news", "Ethi", [" ".join(record.split()[::2]) for record in amharic]


def seconds(function, lines, *arguments):
    start = time.process_time()
    for line in lines:
        function(line, *arguments)
    return time.process_time() - start


def speeds(code, lines, to):
    count = sum(len(line.replace("་", " ").split()) for line in lines)
    passes = []
    for _ in range(3):
        language = dataclasses.replace(registry.languages[code])
        first, again = (seconds(language.words, lines, to) for _ in range(2))
        passes.append((first, again, seconds(dataclasses.replace(language).normalize, lines, to)))
    rates = (round(count / min(times), -3) for times in zip(*passes, strict=True))
    return {"words": count, **dict(zip(("first", "again", "normalize_only"), rates, strict=True))}


def growth(code):
    """The most that a text four times as long costs, over texts made to be awkward. Linear time gives 4."""
    language = registry.languages[code]
    to = language.scripts[0].code if language.scripts else None

    def cost(text):
        return min(seconds(language.words, [text], to) + seconds(language.sentences, [text]) for _ in range(2))

    return round(max(cost(unit * 8000) / cost(unit * 2000) for unit in HOSTILE), 1)


def main():
    results = {
        "words_per_second": {f"{code} {name}": speeds(code, lines, to) for code, name, to, lines in texts()},
        "worst_cost_of_4x_text": {code: growth(code) for code in ("ug", "bo", "mn", "kk", "und")},
    }
    save("languages", results)


if __name__ == "__main__":
    main()
