"""A corpus as the samples that a head learns from."""

import random
import re
from collections.abc import Iterable, Sequence

import numpy as np

from lowres_ner.encoding.augmentation import Augmenter
from lowres_ner.encoding.examples import Example, word_forms
from lowres_ner.encoding.privacy import private_labels, private_words
from lowres_ner.encoding.targets import allowed_tags
from lowres_ner.plugin import Corpus, PhraseMatcher
from lowres_ner.tagging.frozen_features import LISTED, WordFeatures, spelling
from lowres_ner.text import TagSet
from lowres_ner.transformer.frozen.encoder import FrozenEncoder
from lowres_ner.transformer.frozen.network import Sample
from lowres_ner.transformer.frozen.statistics import Statistics

# Each augmented passage costs a pass through the encoder, so they are drawn this many times, and not each epoch.
AUGMENTED_DRAWS = 2
STATISTICS_PASSAGES = 2000
# A longer passage is learned in parts, which bounds a batch.
LONGEST_SAMPLE = 200
# Unlabelled text is drawn some lines at a time, so that few wrapped sentences are cut.
_BLOCK = re.compile(r"(?:[^\n]+\n*){1,10}")


def learnable_features(corpus: Corpus, examples: Sequence[Example]) -> WordFeatures:
    """The spelling features of words that are not private, and a feature for each place in each kind of listed name.

    A model gets handed on, so it keeps no feature that only people's names or addresses have.
    """
    private, labels = private_words(examples, corpus.schema), private_labels(corpus.schema)
    public = {
        form
        for example in examples
        for form, tag in zip(example.forms, example.tags, strict=True)
        if tag[2:] not in labels and form not in private
    }
    listed = [f"{LISTED}{place}-{kind}" for kind in corpus.names.types for place in "BI"]
    lists = PhraseMatcher(corpus.names, corpus.language) if corpus.names else None
    return WordFeatures(sorted({name for form in public for name in spelling(form)}) + listed, lists)


def augmented(corpus: Corpus, examples: Sequence[Example], name_swap: float) -> list[Example]:
    """Copies of some examples with other names or careless spelling.

    Each is seeded by its own words, so that another seed or fold finds its vectors in the cache.
    """
    augment, copies = Augmenter(corpus, examples, 0.0, name_swap), []
    for example in examples:
        drawn = augment([example] * AUGMENTED_DRAWS, random.Random(" ".join(example.forms).encode(errors="replace")))
        copies += [copy for copy in drawn if copy.forms != example.forms]
    return copies


def unlabelled(corpus: Corpus, most_words: int) -> list[list[str]]:
    """Distinct passages of the unlabelled text, drawn from all over it, with about `most_words` words at most."""
    chosen: dict[tuple[str, ...], None] = {}
    blocks = [block for text in corpus.text for block in _BLOCK.findall(text)]
    random.Random(0).shuffle(blocks)
    readable = (block for block in blocks if _can_read(corpus, block))
    for forms in word_forms(readable, corpus.language, corpus.script):
        for part in _parts(len(forms)):
            if most_words <= 0:
                return list(map(list, chosen))
            if (own := tuple(forms[part])) not in chosen:
                chosen[own], most_words = None, most_words - len(own)
    return list(map(list, chosen))


def _can_read(corpus: Corpus, text: str) -> bool:
    return corpus.language.can_read(corpus.language.detect_script(text, prefer=corpus.script), corpus.script)


def measure(encoder: FrozenEncoder, passages: Sequence[Sequence[str]], prior: Statistics | None) -> Statistics:
    return Statistics.measure(encoder(passages[:: len(passages) // STATISTICS_PASSAGES + 1], show=True), prior)


def to_samples(
    examples: Sequence[Example], tags: TagSet, encoder: FrozenEncoder, statistics: Statistics, features: WordFeatures
) -> list[Sample]:
    vectors, samples = encoder([example.forms for example in examples], show=True)[::-1], []
    for example in examples:
        # Popping frees each passage's raw vectors, so a large corpus is held once.
        own, rows, allowed = (
            statistics.standardised(vectors.pop()),
            features(example.forms),
            allowed_tags(example, tags),
        )
        for part in _parts(len(own)):
            allowed[part.start, tags.BEGIN] |= allowed[part.start, tags.INSIDE]  # A cut entity starts anew.
            samples.append(Sample(own[part], rows[part], allowed[part]))
    return samples


def untagged(passages: Iterable[list[str]]) -> list[Example]:
    """Examples in which no type was labelled."""
    return [Example(forms, ["O"] * len(forms), frozenset()) for forms in passages]


def _parts(words: int) -> list[slice]:
    edges = np.linspace(0, words, -(-words // LONGEST_SAMPLE) + 1).astype(int).tolist()
    return list(map(slice, edges, edges[1:]))
