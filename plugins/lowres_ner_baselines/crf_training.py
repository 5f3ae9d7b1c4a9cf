"""Training the CRF, with CRFsuite."""

import random
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pycrfsuite
from numpy.typing import NDArray

import lowres_ner
from lowres_ner import Example
from lowres_ner.errors import WriteError
from lowres_ner.files import PARTIAL
from lowres_ner.plugin import Corpus, PhraseMatcher, TrainingRecord, write_lists
from lowres_ner.progress import progress
from lowres_ner.text import TagSet
from lowres_ner_baselines.crf import FILE, CrfScorer
from lowres_ner_baselines.features import VERSION, Features, plain, public_features
from lowres_ner_baselines.storing import PUBLIC, Arrays, Keys, key, write_arrays

NEVER = -100.0
# The share of examples whose words are not looked up in the name lists, so that unlisted names are still found.
UNLISTED_SHARE = 0.3


def train(corpus: Corpus, recipe: "lowres_ner.Recipe", out: Path) -> TrainingRecord:
    examples, rng = lowres_ner.training_examples(corpus), random.Random(recipe.seed)
    private = lowres_ner.private_words(examples, corpus.schema)
    counts = Counter(plain(form) for example in examples for form in example.forms if form not in private)
    common = np.unique(np.array([key(word) for word, count in counts.items() if count > 1], np.int64))
    features = Features(common, PhraseMatcher(corpus.names, corpus.language) if corpus.names else None)
    fitting = _Fitting(corpus.tag_set, features, private, lowres_ner.private_labels(corpus.schema), recipe.options, rng)
    examples = _completed(examples, fitting)
    # It sees each example once, so the varied ones stand beside their originals.
    augment = lowres_ner.Augmenter(corpus, examples, 0.0, recipe.train.name_swap)
    copies = [
        copy for own in examples for copy in (augment.swap_names(own, rng), augment.vary(own, rng, 1)) if copy != own
    ]
    with progress("Training the CRF", recipe.options["iterations"]) as step:
        arrays, losses = fitting([*examples, *copies], step)
    write_arrays(out / FILE, arrays | {"common": common} | PUBLIC)
    write_lists(out, corpus.names, corpus.language)
    words = sum(len(example.forms) for example in (*examples, *copies))
    history = [{"step": n, "epoch": n, "loss": loss / words} for n, loss in enumerate(losses, 1)]
    if history and corpus.valid:
        history[-1]["valid_f1"] = corpus.validate(CrfScorer(arrays, features))
    return TrainingRecord(history, {"iterations": len(losses), "features": len(arrays["keys"])})


@dataclass(frozen=True)
class _Fitting:
    tags: TagSet
    features: Features
    private_words: frozenset[str]
    private_labels: set[str]
    options: Mapping[str, Any]
    rng: random.Random

    def __call__(
        self, examples: Sequence[Example], step: Callable[[], None] = lambda: None
    ) -> tuple[Arrays, list[float]]:
        """The model's arrays, and the loss after each iteration."""
        unlisted = [self.rng.random() < UNLISTED_SHARE for _ in examples]
        keys = self.features([example.forms for example in examples], unlisted)
        known, numbers = np.unique(keys, return_inverse=True)
        numbers = numbers.reshape(keys.shape)
        # CRFsuite gets only numbers, since it reports its weights in a text format that words could break. A feature
        # that only names and addresses have gets none, so it is never learned.
        names = np.full(len(known), "", object)
        public = np.unique(numbers[public_features(list(map(self._public_words, examples)), keys)])
        names[public] = public.astype(str)

        trainer = _Trainer(verbose=False)
        trainer.step = step
        settings = {"c1": self.options["l1"], "c2": self.options["l2"], "max_iterations": self.options["iterations"]}
        trainer.set_params(settings | {"feature.possible_transitions": True})
        for example, own in zip(examples, np.split(numbers, np.cumsum([len(e.forms) for e in examples])), strict=False):
            rows = [list(filter(None, row)) for row in names[own].tolist()]
            trainer.append(rows, list(map(str, self.tags.numbers(example.tags))))
        with _scratch_file() as path:
            trainer.train(path)
            try:
                with (tagger := pycrfsuite.Tagger()).open(path):
                    model = tagger.info()
            except ValueError as error:  # CRFsuite does not say that its write failed.
                raise WriteError(f"{path}: the CRF could not be written. Free some disk space there.") from error
        return _arrays(model, known, len(self.tags)), [entry["loss"] for entry in trainer.logparser.iterations]

    def _public_words(self, example: Example) -> list[bool]:
        return [
            not (form in self.private_words or tag[2:] in self.private_labels) or not any(map(str.isalpha, form))
            for form, tag in zip(example.forms, example.tags, strict=True)
        ]


def _completed(examples: Sequence[Example], fitting: _Fitting) -> list[Example]:
    """CRFsuite needs a tag for every word. So a CRF of the corpora that have a type labels it in those that lack it."""
    tags, done = fitting.tags, list(examples)
    lacking: dict[frozenset[int], list[str]] = {}
    for name in tags.types:
        if numbers := frozenset(n for n, own in enumerate(examples) if own.types is not None and name not in own.types):
            lacking.setdefault(numbers, []).append(name)
    for numbers, types in lacking.items():
        if taught := [own for number, own in enumerate(examples) if number not in numbers]:
            scorer = CrfScorer(fitting(taught)[0], fitting.features)
            for number, scores in zip(numbers, scorer([done[number].forms for number in numbers]), strict=True):
                done[number] = _filled(done[number], scores.argmax(axis=1), tags, types)
    return done


def _filled(example: Example, found: NDArray[np.intp], tags: TagSet, types: Sequence[str]) -> Example:
    filled = ["O"]
    for own, tag in zip(example.tags, (tags.names[number] for number in found), strict=True):
        if own == "O" and tag[2:] in types:
            own = tag if filled[-1][2:] == tag[2:] else f"B-{tag[2:]}"
        filled.append(own)
    return Example(example.forms, filled[1:])


@contextmanager
def _scratch_file() -> Iterator[str]:
    """A path in ASCII, since on Windows CRFsuite can open no other, and a user's temporary folder holds their name."""
    usual = tempfile.gettempdir().isascii()
    with tempfile.TemporaryDirectory(prefix=PARTIAL, dir=None if usual else ".") as folder:
        yield str(Path(folder if usual else Path(folder).name, "model"))


class _Trainer(pycrfsuite.Trainer):  # type: ignore[misc]
    step: Callable[[], None]

    def message(self, message: str) -> None:
        if self.logparser.feed(message) == "iteration":
            self.step()


def _arrays(model: Any, known: Keys, tag_count: int) -> Arrays:
    pairs = np.array([*model.state_features], dtype=np.int64).reshape(-1, 2)
    used, places = np.unique(pairs[:, 0], return_inverse=True)
    transitions = np.zeros((tag_count, tag_count), dtype=np.float32)
    for (before, after), weight in model.transitions.items():
        transitions[int(before), int(after)] = weight
    # A tag that training never met has no weights, which would make it as likely as any other.
    prior = np.full(tag_count, NEVER, dtype=np.float32)
    prior[[int(label) for label in model.labels]] = 0
    return {
        "version": np.array([VERSION]),
        "keys": known[used],
        "rows": (places + 1).astype(np.int32),
        "tags": pairs[:, 1].astype(np.int32),
        "weights": np.array([*model.state_features.values()], dtype=np.float32),
        "transitions": transitions,
        "prior": prior,
    }
