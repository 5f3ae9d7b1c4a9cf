"""Adapting an encoder to unlabelled text, by masked language modelling."""

import logging
import random
from dataclasses import replace
from itertools import accumulate, takewhile
from pathlib import Path

import numpy as np

from lowres_ner import cluster
from lowres_ner.encoding.examples import word_forms
from lowres_ner.encoding.windows import Window, Windower
from lowres_ner.recipe import TrainSettings
from lowres_ner.transformer.training.fine_tuning import FineTuning
from lowres_ner.transformer.training.loop import Trainer
from lowres_ner.transformer.training.plan import WindowExample, steps_of

log = logging.getLogger("lowres_ner")
MOST_PASSES = 3
LABELLED_COPIES = 3
WINDOW, BATCH_PIECES = 128, 2048
HIDDEN_SHARE = 0.2


def adapt(tuning: FineTuning, checkpoints: Path) -> None:
    corpus, recipe, encoder = tuning.corpus, tuning.recipe, tuning.encoder
    rng = random.Random(f"{recipe.seed}/adapt")
    passages = [example.forms for example in tuning.examples] * LABELLED_COPIES
    passages += word_forms(corpus.text, corpus.language, corpus.script)
    drawn = [forms for _ in range(MOST_PASSES) for forms in rng.sample(passages, len(passages))]
    totals = list(takewhile(lambda words: words < recipe.train.adapt_words, accumulate(map(len, drawn), initial=0)))
    windower = Windower(tuning.vocabulary.pieces, min(WINDOW, encoder.longest_window))
    windows = [window for forms in drawn[: len(totals)] for window in windower(forms)]
    log.info("First it adapts to the text, reading %s words in all its passes.", f"{totals[-1]:,}")
    with tuning.rows_in_use({id for window in windows for id in window.ids} | {encoder.mask}) as embeddings:
        slots = embeddings.slots.numpy()
        items = [
            WindowExample(cloze, slots[answers])
            for cloze, answers in (_cloze(own, encoder.mask, rng) for own in windows)
        ]
        steps = steps_of(items, BATCH_PIECES, 0, rng, cluster.size())
        masked_lm = encoder.masked_lm(tuning.model, embeddings.rows)
        settings = TrainSettings(
            **recipe.train.model_dump(include={"precision", "checkpoint_seconds"}), warmup_steps="tenth"
        )
        state = Trainer(masked_lm, settings, tuning.schedule.rate, recipe.seed).fit([steps], checkpoints)
    tuning.seconds += state.seconds


def _cloze(window: Window, mask: int, rng: random.Random) -> tuple[Window, np.ndarray]:
    """The window with some pieces masked, swapped or left, as in BERT's own training, and what they were."""
    inner = range(window.firsts[0], max(len(window.ids) - 1, window.firsts[0] + 1))
    places = sorted(rng.sample(inner, max(1, round(HIDDEN_SHARE * len(inner)))))
    ids = list(window.ids)
    for place in places:
        (ids[place],) = rng.choices((mask, rng.choice(window.ids), ids[place]), (8, 1, 1))
    return replace(window, ids=ids, firsts=places), np.array(window.ids)[places]
