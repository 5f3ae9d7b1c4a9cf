"""Registers this folder's methods and the frozen encoder's recipes, as any plugin would."""

from lowres_ner.plugin import Method, Preset, hookimpl


@hookimpl
def lowres_ner_methods() -> list[Method]:
    from lowres_ner.transformer.frozen.method import FROZEN
    from lowres_ner.transformer.method import FINE_TUNING

    return [FINE_TUNING, FROZEN]


@hookimpl
def lowres_ner_recipes() -> list[Preset]:
    return [
        Preset(
            "transfer",
            "A head on a frozen encoder, started from other languages. It needs few labels, or none.",
            {"method": "frozen", "encoder": "xlmr", "options": {"start": "general"}},
        ),
        Preset("frozen", "A head on any frozen encoder, trained from your labels alone.", {"method": "frozen"}),
    ]
