"""The built-in corpus formats."""

from lowres_ner.plugin import Format, hookimpl


@hookimpl
def lowres_ner_formats() -> list[Format]:
    from lowres_ner_formats import conll, jsonl

    return [conll.FORMAT, *jsonl.FORMATS]
