"""The built-in corpus formats."""

from lowres_ner.plugin import Format, hookimpl


@hookimpl
def lowres_ner_formats() -> list[Format]:
    from lowres_ner_formats import (
        arrow,
        brat,
        conll,
        conll_u,
        csv_table,
        docbin,
        gliner,
        huggingface,
        jsonl,
        label_studio,
        page,
        spacy,
        tab,
        webanno,
        xlsx,
    )

    # Of two formats that fit a file alike, the earlier reads it.
    return [
        *arrow.FORMATS,
        docbin.FORMAT,
        xlsx.FORMAT,
        brat.FORMAT,
        webanno.FORMAT,
        label_studio.FORMAT,
        gliner.FORMAT,
        huggingface.FORMAT,
        tab.FORMAT,
        *spacy.FORMATS,
        *jsonl.FORMATS,
        conll_u.FORMAT,
        csv_table.FORMAT,
        conll.FORMAT,
        page.FORMAT,
    ]
