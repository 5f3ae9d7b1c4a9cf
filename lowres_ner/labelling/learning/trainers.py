"""What learns from the answers: a head on the frozen encoder where that knows the language, and else the CRF."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from lowres_ner.errors import LowresNerError, UsageError
from lowres_ner.plugin import Corpus, Language, Schema, registry
from lowres_ner.plugin.recipes import resolve_recipe
from lowres_ner.runs.quick import train_quickly
from lowres_ner.tagging.hub import is_cached
from lowres_ner.tagging.tagger import Tagger
from lowres_ner.tagging.validation import Validator
from lowres_ner.text import Document

log = logging.getLogger("lowres_ner")
RECIPE = "transfer"
# Swapped names would each need a pass through the encoder, and self-training doubles the time of a round.
QUICK = {"train.name_swap": 0.0, "options.self_training": False}


class Trainer(Protocol):
    name: str
    note: str
    """Why this one was chosen, if it is not the first choice."""

    def train(self, records: Sequence[Document], schema: Schema) -> Tagger | None:
        """None if these labels are too few to start from."""


@dataclass
class QuickTrainer:
    language: Language
    script: str
    note: str
    name: str = "CRF"

    def train(self, records: Sequence[Document], schema: Schema) -> Tagger | None:
        if not any(record.entities for record in records):
            return None
        return train_quickly(records, self.language, self.script, schema)


class HeadTrainer:
    """Starts each time from the general head. `texts` are unlabelled sentences, for the vectors' statistics."""

    name, note = "general tagger", ""

    def __init__(self, language: Language, script: str, texts: Sequence[str]) -> None:
        from lowres_ner.transformer.frozen.checks import check_general_head, check_language
        from lowres_ner.transformer.frozen.method import GENERAL_SCHEMA, FrozenOptions
        from lowres_ner.transformer.frozen.samples import unlabelled
        from lowres_ner.transformer.frozen.steps import open_encoder

        self.language, self.script, self.texts = language, script, texts
        self.recipe = resolve_recipe(RECIPE, QUICK)
        corpus = self._corpus([], GENERAL_SCHEMA)
        self.encoder = open_encoder(corpus, self.recipe)
        check_general_head(self.encoder, FrozenOptions(**self.recipe.options))
        try:
            check_language(corpus, self.encoder, unlabelled(corpus, 5000))
        except UsageError as error:
            raise UsageError(f"the encoder does not know the {script} script") from error

    def _corpus(self, records: Sequence[Document], schema: Schema) -> Corpus:
        return Corpus(self.language, self.script, schema, records, [], self.texts, lambda scorer: 0.0)

    def train(self, records: Sequence[Document], schema: Schema) -> Tagger:
        from lowres_ner.transformer.frozen.fitting import train_head

        scorer = train_head(self.encoder, self._corpus(records, schema), self.recipe).scorer
        threshold = registry.methods[self.recipe.method].threshold
        return Validator(self.language, self.script, schema, []).tagger(scorer, threshold)


def choose_trainer(language: Language, script: str, texts: Sequence[str], encoder: bool, download: bool) -> Trainer:
    if not encoder:
        return QuickTrainer(language, script, "")
    try:
        _check_encoder(language, script, download)
        return HeadTrainer(language, script, texts)
    except LowresNerError as error:
        note = f"{str(error).rstrip('.')}."
        log.warning("the CRF does the learning, since %s", note)
        return QuickTrainer(language, script, note)


def _check_encoder(language: Language, script: str, download: bool) -> None:
    """What can be told without downloading the encoder, or importing torch."""
    from lowres_ner.transformer.frozen.general import general_heads

    pretrained = language.undetermined or any(language.code in head.about["languages"] for head in general_heads())
    if not pretrained or not (language.generic or script == language.scripts[0].code):
        raise UsageError(f"the encoder does not know {language.name} in the {script} script")
    location = registry.encoders.find(resolve_recipe(RECIPE).encoder or "").hub_id
    if not (download or Path(location).is_dir() or is_cached(location)):
        raise UsageError("the encoder is not on this computer, and with --model nothing is downloaded")
