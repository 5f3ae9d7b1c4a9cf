"""Registers this folder's methods, as any plugin would."""

from lowres_ner.plugin import Method, hookimpl


@hookimpl
def lowres_ner_methods() -> list[Method]:
    from lowres_ner.transformer.method import FINE_TUNING

    return [FINE_TUNING]
