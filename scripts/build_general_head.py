"""Rebuild a general head from open corpora.

    python scripts/build_general_head.py DATA [--encoder xlmr-large]

DATA holds the corpora, laid out as lowres_ner/transformer/frozen/general_heads/README.md describes.
"""

import argparse
import gzip
import logging
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import lowres_ner
from lowres_ner.encoding.examples import Example, examples, word_forms
from lowres_ner.encoding.targets import allowed_tags
from lowres_ner.plugin import registry
from lowres_ner.tagging.frozen import write_arrays
from lowres_ner.tagging.frozen_features import WordFeatures
from lowres_ner.text import tags_to_spans
from lowres_ner.transformer.frozen.encoder import FrozenEncoder
from lowres_ner.transformer.frozen.general import FOLDER, GENERAL_TAGS, POOLED
from lowres_ner.transformer.frozen.network import Network, Sample
from lowres_ner.transformer.frozen.statistics import Statistics
from lowres_ner.transformer.frozen.training import train


@dataclass(frozen=True)
class Source:
    """So many `words` are drawn as they are and, if the script has capitals, half as many again in small letters."""

    file: str
    language: str
    words: int
    has_dates: bool = False


SOURCES = [
    Source("turkish-wikiner/train.txt", "tr", 22_000, has_dates=True),
    Source("kaznerd/IOB2_valid.txt", "kk", 28_000, has_dates=True),
    Source("uner-sr-set/train.txt", "sr", 18_000),
    Source("factrueval-ru/train.txt", "ru", 10_000),
    Source("uner-en-ewt/test.txt", "en", 10_000),
    Source("ilner-hi/train.txt", "hi", 14_000, has_dates=True),
    Source("uner-zh-gsdsimp/train.txt", "zh", 6_000),
]
# Only the mean and deviation of their vectors are kept.
UNLABELLED = {"ug": "uyghur-wikipedia/ug_arab.txt.gz", "mn": "ntrex/newstest2019-ref.mon.txt"}
UNLABELLED_WORDS = 5_000
TYPES = {"PERSON": "PER", "GPE": "LOC", "LOCATION": "LOC", "FAC": "LOC", "FACILITY": "LOC", "ORGANISATION": "ORG"}
EMPTY_SHARE = 0.12
"""The share of sentences without entities that are kept."""
EPOCHS, RATE = 2, 6e-4
TERMS = (
    "It starts from the general head of lowres-ner (CC BY-SA 4.0), which learned from Turkish Wiki NER and Universal "
    "NER (CC BY-SA 4.0), KazNERD and IL-NER (CC BY 4.0) and FactRuEval 2016 (MIT). Credit them, and share these "
    "weights under CC BY-SA 4.0."
)
# The languages on XLM-R's model card.
LANGUAGES = """
af am ar as az be bg bn br bs ca cs cy da de el en eo es et eu fa fi fr fy ga gd gl gu ha he hi hr hu hy id is it ja jv
ka kk km kn ko ku ky la lo lt lv mg mk ml mn mr ms my ne nl no om or pa pl ps pt ro ru sa sd si sk sl so sq sr su sv sw
ta te th tl tr ug uk ur uz vi xh yi zh
"""


def general_type(label: str, source: Source) -> str:
    return "DATE" if (label, source.language) == ("TIME", "hi") else TYPES.get(label, label)


def ending_length(words: list[str]) -> int:
    """How many of a name's last words are a case ending that an apostrophe or a hyphen sets off."""
    if len(words) > 2 and words[-1].islower() and len(words[-1]) <= {"'": 8, "’": 8, "-": 2}.get(words[-2], 0):
        return 2
    return int(len(words) > 1 and words[-1][0] in "-'’" and len(words[-1]) <= 5)


def targets(example: Example, source: Source) -> np.ndarray:
    """The tags that each word may have, with the corpora's differing rules made one."""
    forms, tags, peoples = example.forms, ["O"] * len(example.forms), []
    for span in tags_to_spans(example.tags, range(len(forms)), range(1, len(forms) + 1)):
        label, words = general_type(span.label, source), forms[span.start : span.end]
        if label == "NORP":  # "Turkish" is a nationality in these corpora, and a place in many others.
            peoples += range(span.start, span.end)
        # FactRuEval also labels a bare "company" or "newspaper".
        elif label in GENERAL_TAGS.types and not (
            source.language == "ru" and label == "ORG" and "".join(words).islower()
        ):
            length = len(words) - (ending_length(words) if label != "DATE" else 0)
            tags[span.start : span.start + length] = [f"B-{label}"] + [f"I-{label}"] * (length - 1)
    labelled = frozenset(GENERAL_TAGS.types) - (set() if source.has_dates else {"DATE"})
    allowed = allowed_tags(Example(forms, tags, labelled), GENERAL_TAGS)
    allowed[np.ix_(np.array(peoples, int), GENERAL_TAGS.of_types(["LOC"]))] = True
    return allowed


def first_words(passages: list, words: float, length=len) -> list:
    return passages[: int(np.searchsorted(np.cumsum([length(own) for own in passages]), words)) + 1]


def draws(data: Path, source: Source, share: float) -> tuple[str, list[list[Example]]]:
    """The corpus's script, and its draws of sentences. Small letters prepare the head for scripts without capitals."""
    language, rng = registry.languages.find(source.language), random.Random(0)
    documents = [
        document
        for document in lowres_ner.read(data / source.file, language=language, report=lambda finding: None)
        if any(general_type(span.label, source) in GENERAL_TAGS.types for span in document.entities)
        or rng.random() < EMPTY_SHARE
    ]
    rng.shuffle(documents)
    script = language.main_script(document.text for document in documents)
    usable = [example for example in examples(documents, language, script) if 3 <= len(example.forms) < 70]
    cased = first_words(usable, share * source.words, lambda example: len(example.forms))
    others = first_words(usable[::-1], share * source.words / 2, lambda example: len(example.forms))
    return script, [cased, others] if script in ("Latn", "Cyrl") else [cased]


def build(data: Path, name: str, share: float) -> Path:
    samples, measured, no_features = [], {}, WordFeatures()
    for source in SOURCES:
        script, parts = draws(data, source, share)
        encoder = FrozenEncoder(name, spaced=registry.languages.find(source.language).script(script).spaced)
        for lower, part in enumerate(parts):
            spelt = [[form.replace("İ", "i").lower() if lower else form for form in own.forms] for own in part]
            statistics = Statistics.measure(vectors := encoder(spelt, show=True))
            measured.setdefault(f"{source.language}-{script}", statistics)
            samples += [
                Sample(statistics.standardised(own), no_features(example.forms), targets(example, source))
                for example, own in zip(part, vectors, strict=True)
            ]
    encoder = FrozenEncoder(name)
    for code, file in UNLABELLED.items():
        language, content = registry.languages.find(code), (data / file).read_bytes()
        lines = (gzip.decompress(content) if file.endswith(".gz") else content).decode().splitlines()
        script = language.scripts[0].code
        passages = [forms[:60] for forms in word_forms(random.Random(0).sample(lines, 500), language, script)]
        measured[f"{code}-{script}"] = Statistics.measure(encoder(first_words(passages, share * UNLABELLED_WORDS)))
    measured[POOLED] = Statistics(*np.mean([(own.mean, own.deviation) for own in measured.values()], axis=0))

    network = Network(encoder.width, 0, len(GENERAL_TAGS), np.random.default_rng(0))
    train(network, samples, EPOCHS, RATE)
    arrays = {name: array for name, array in network.arrays().items() if name != "features.weight"}
    for key, statistics in measured.items():
        arrays |= {f"mean.{key}": statistics.mean, f"deviation.{key}": statistics.deviation}
    about = {
        "encoder": name,
        "fingerprint": encoder.fingerprint,
        "layers": encoder.layers,
        "languages": LANGUAGES.split(),
        "terms": TERMS,
        "words": sum(map(len, samples)),
    }
    write_arrays(path := FOLDER / f"{name}.safetensors", {k: v.astype(np.float16) for k, v in arrays.items()}, about)
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--encoder", default="xlmr", choices=["xlmr", "xlmr-large"])
    parser.add_argument("--share", type=float, default=1.0, help="the share of the usual number of words to draw")
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO)
    print(build(arguments.data, arguments.encoder, arguments.share))
