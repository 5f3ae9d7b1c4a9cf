"""Carrying a labelled corpus into another language, by translating its sentences and its entities."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

from lowres_ner.corpus.reading import read
from lowres_ner.errors import UsageError
from lowres_ner.files import StrPath
from lowres_ner.plugin import Language, registry
from lowres_ner.projection.matching import LeftOut, locate
from lowres_ner.projection.table import read_translations
from lowres_ner.text import Document, Span

log = logging.getLogger("lowres_ner")
_LISTED = 20


@dataclass
class Projection:
    """The translated records, and the originals that were left out, each with a reason in its metadata."""

    documents: list[Document] = field(default_factory=list)
    left_out: list[Document] = field(default_factory=list)
    reasons: Counter[str] = field(default_factory=Counter)


def project(
    file: StrPath,
    *,
    model: StrPath | None = None,
    translations: StrPath | None = None,
    source: str | None = None,
    target: str | None = None,
    prefix: str | None = None,
    lang: str | None = None,
    format: str | None = None,
) -> Projection:
    """Translate with `model`, whose codes are `source` and `target`, or look texts up in `translations`.

    `lang` is the plugin for the new language. A record is kept only if all its entities are found.
    """
    if (model is None) == (translations is None):
        raise UsageError("give either --model or --translations.")
    language = registry.languages.find(lang) if lang else _plugin(target)
    records = list(read(file, format, language=_plugin(source)))
    failures: dict[str, LeftOut] = {}
    if translations is not None:
        parts = [[record] for record in records]
        table = read_translations(Path(translations), texts_to_translate(records))
    else:
        from lowres_ner.projection.translator import Translator

        # Given several sentences at once, a model often translates only some.
        parts = [_sentences(record, _plugin(source)) for record in records]
        texts = texts_to_translate(part for record in parts for part in record)
        done = Translator(str(model), source, target, prefix).translate(texts)
        table = {text: [found] if isinstance(found, str) else [] for text, found in done.items()}
        failures = {text: found for text, found in done.items() if isinstance(found, LeftOut)}
    result = Projection()
    for record, sentences in zip(records, parts, strict=True):
        try:
            result.documents.append(_carry(record, sentences, table, failures, language))
        except LeftOut as why:
            result.reasons[why.reason] += 1
            result.left_out.append(replace(record, meta={**record.meta, "left_out": str(why)}))
    _report(result)
    return result


def texts_to_translate(records: Iterable[Document]) -> list[str]:
    """Each record's text and then its entities', once each."""
    texts = (text for record in records for text in (record.text, *(span.text for span in record.entities)))
    return list(dict.fromkeys(texts))


def _plugin(code: str | None) -> Language:
    return registry.languages.find(code if code and code in registry.languages else "und")


def _sentences(record: Document, language: Language) -> list[Document]:
    """The record in sentences, with no cut inside an entity."""
    starts = [start for start, _ in language.sentences(record.text)][1:]
    cuts = [cut for cut in starts if not any(span.start < cut < span.end for span in record.entities)]
    return [
        Document(
            record.text[start:end],
            [Span(s.start - start, s.end - start, s.label) for s in record.entities if start <= s.start < end],
        )
        for start, end in pairwise([0, *cuts, len(record.text)])
    ]


def _carry(
    record: Document,
    sentences: list[Document],
    table: Mapping[str, Sequence[str]],
    failures: Mapping[str, LeftOut],
    language: Language,
) -> Document:
    text, spans = "", []
    for sentence in sentences:
        if not table[sentence.text]:
            raise failures.get(sentence.text) or LeftOut("a sentence has no translation", sentence.text)
        translation = table[sentence.text][0]
        for span in locate(sentence.entities, table, translation, language):
            spans.append(Span(span.start + len(text), span.end + len(text), span.label))
        text += translation + ("\n" if "\n" in sentence.text[len(sentence.text.rstrip()) :] else " ")
    return Document(text[:-1], spans, record.id, {**record.meta, "translated": True}, record.source)


def _report(result: Projection) -> None:
    for record in result.left_out[:_LISTED]:
        log.warning("%s: left out, since %s.", record.source, record.meta["left_out"])
    if len(result.left_out) > _LISTED:
        log.warning("%d more were left out. --left-out FILE saves them all.", len(result.left_out) - _LISTED)
    kept, lost = len(result.documents), len(result.left_out)
    entities = sum(len(document.entities) for document in result.documents)
    reasons = "; ".join(f"{reason}: {count}" for reason, count in result.reasons.most_common())
    log.info(
        "Kept %d of %d records, with %d entities. Left out %d%s.",
        *(kept, kept + lost, entities, lost, f" ({reasons})" if lost else ""),
    )
