"""The built-in corpus formats."""

from lowres_ner.plugin import Format, hookimpl


@hookimpl
def lowres_ner_formats() -> list[Format]:
    from lowres_ner_formats import (
        brat,
        conll,
        entity_table,
        huggingface,
        jsonl,
        label_studio,
        page,
        spacy,
        table,
        webanno,
    )

    # Of two formats that fit a file alike, the earlier reads it.
    return [
        brat.FORMAT,
        webanno.FORMAT,
        label_studio.FORMAT,
        huggingface.FORMAT,
        *spacy.FORMATS,
        *jsonl.FORMATS,
        Format("csv", "A spreadsheet", ".csv", table.match, table.read, write=entity_table.write),
        conll.FORMAT,
        page.FORMAT,
    ]
