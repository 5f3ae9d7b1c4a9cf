"""Encoder aliases, ways to start new embedding rows, and the recipes that fine-tune an encoder."""

from collections.abc import Iterable

from lowres_ner.plugin import Encoder, Initialiser, Preset, hookimpl


@hookimpl
def lowres_ner_encoders() -> Iterable[Encoder]:
    return [
        Encoder("mbert", "google-bert/bert-base-multilingual-cased"),
        Encoder("distilmbert", "distilbert/distilbert-base-multilingual-cased"),
        Encoder("xlmr", "FacebookAI/xlm-roberta-base"),
        Encoder("xlmr-large", "FacebookAI/xlm-roberta-large"),
        Encoder("cino-small", "hfl/cino-small-v2"),
        Encoder("cino", "hfl/cino-base-v2"),
        Encoder("cino-large", "hfl/cino-large-v2"),
    ]


@hookimpl
def lowres_ner_initialisers() -> Iterable[Initialiser]:
    from lowres_ner_encoders import initialisers

    return [
        Initialiser("random", initialisers.at_random),
        Initialiser("mean", initialisers.from_replaced),
        Initialiser("romanised", initialisers.from_romanised),
    ]


@hookimpl
def lowres_ner_recipes() -> Iterable[Preset]:
    from lowres_ner_encoders.recipes import PRESETS

    return PRESETS
