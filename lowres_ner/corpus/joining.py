"""Joining several corpora, each already in its parts, into one."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from lowres_ner.corpus.label_maps import LabelMap, refuse_unused, relabel
from lowres_ner.corpus.locating import PARTS
from lowres_ner.corpus.same_text import text_key
from lowres_ner.errors import DataError
from lowres_ner.plugin import Language, SourceCorpus, Splits
from lowres_ner.text import Document

log = logging.getLogger("lowres_ner")


def join(
    corpora: Sequence[Splits],
    sources: Sequence[SourceCorpus],
    language: Language,
    label_map: LabelMap,
    script: str | None,
) -> Splits:
    """One corpus with the records, the terms and the renamed types of them all."""
    if len(corpora) == 1 and not (sources or label_map or script):
        return corpora[0]
    sources = [*(source for corpus in corpora for source in corpus.sources), *sources]
    refuse_unused(label_map, _types(chain(*map(_records, corpora), *(source.documents for source in sources))))
    script = _common_script(corpora, language, script)
    corpora = _with_types([_relabelled(corpus, label_map) for corpus in corpora])
    unseen = _HeldOut(corpora if len(corpora) + len(sources) > 1 else (), language, script).unseen
    schemas = {corpus.schema for corpus in corpora if corpus.train}
    credited: list[Splits | SourceCorpus] = [*corpora, *sources]
    return Splits(
        [document for own, corpus in enumerate(corpora) for document in unseen(corpus.train, corpus.name, own)],
        [document for corpus in corpora for document in corpus.valid],
        [document for corpus in corpora for document in corpus.test],
        "+".join(corpus.name for corpus in corpora if corpus.name),
        " ".join(dict.fromkeys(f"{corpus.name}: {corpus.terms}" for corpus in credited if corpus.terms)),
        schemas.pop() if len(schemas) == 1 and not label_map else None,
        any(corpus.starter for corpus in corpora),
        [_typed_source(source, unseen(source.documents, source.name), label_map) for source in sources],
        script,
        [document for corpus in corpora for document in corpus.carved],
        [path for corpus in corpora for path in corpus.paths],
    )


class _HeldOut:
    """The validation and test texts of joined corpora, which the others must not teach.

    Inside one corpus, such texts are left to `check` to warn of.
    """

    def __init__(self, corpora: Sequence[Splits], language: Language, script: str | None) -> None:
        self._key = partial(text_key, language=language, script=script) if script else text_key
        self._owners: defaultdict[str, set[int]] = defaultdict(set)
        for number, corpus in enumerate(corpora):
            for document in (*corpus.valid, *corpus.test):
                self._owners[self._key(document.text)].add(number)

    def unseen(self, documents: Sequence[Document], name: str, own: int | None = None) -> list[Document]:
        """The training records of corpus number `own`, or of a source, that no other corpus holds out."""
        key = text_key if own is None else self._key
        kept = [doc for doc in documents if not self._owners or self._owners.get(key(doc.text), set()) <= {own}]
        if lost := len(documents) - len(kept):
            log.warning("%d record(s) of %s are not trained on, as another corpus is scored on them.", lost, name)
        return kept


def _records(corpus: Splits) -> Iterator[Document]:
    return chain(corpus.train, corpus.valid, corpus.test)


def _types(documents: Iterable[Document]) -> frozenset[str]:
    return frozenset(span.label for document in documents for span in document.entities)


def _with_records(corpus: Splits, changed: Iterable[Document]) -> Splits:
    """The corpus with each of its `_records` replaced, in order."""
    new = dict(zip(map(id, _records(corpus)), changed, strict=True))
    train, valid, test, carved = (
        [new[id(document)] for document in getattr(corpus, part) if id(document) in new] for part in (*PARTS, "carved")
    )
    return replace(corpus, train=train, valid=valid, test=test, carved=carved)


def _relabelled(corpus: Splits, label_map: LabelMap) -> Splits:
    return (
        _with_records(corpus, (relabel(document, label_map) for document in _records(corpus))) if label_map else corpus
    )


def _with_types(corpora: list[Splits]) -> list[Splits]:
    """A corpus that lacks a type must teach nothing about it. One with no entity at all is negative examples."""
    types = [_types(_records(corpus)) for corpus in corpora]
    every = frozenset().union(*types)
    marked = []
    for corpus, own in zip(corpora, types, strict=True):
        if corpus.train and own and own != every:
            log.info("%s teaches nothing about the types it lacks: %s.", corpus.name, ", ".join(sorted(every - own)))
            corpus = _with_records(corpus, (replace(document, types=own) for document in _records(corpus)))
        marked.append(corpus)
    return marked


def _typed_source(source: SourceCorpus, documents: Sequence[Document], label_map: LabelMap) -> SourceCorpus:
    documents = [relabel(document, label_map) for document in documents]
    types = _types(documents)
    return replace(source, documents=[replace(document, types=document.types or types) for document in documents])


def _common_script(corpora: Sequence[Splits], language: Language, wanted: str | None) -> str | None:
    """The script asked for or else, where the corpora differ, that of the first. The others are read in it."""
    if len(corpora) < 2 and not wanted:
        return corpora[0].script if corpora else None
    scripts = [language.main_script(document.text for document in _records(corpus)) for corpus in corpora]
    target = language.script(wanted).code if wanted else scripts[0]
    for corpus, script in zip(corpora, scripts, strict=True):
        refuse_unreadable(corpus.name, language, script, target)
    return target if wanted or len(set(scripts)) > 1 else None


def refuse_unreadable(name: str, language: Language, script: str, target: str) -> None:
    """Stop if a corpus in one script cannot be transliterated into another, and else say that it will be."""
    if script != target and target not in language.script(script).transliterations:
        raise DataError(
            f"this corpus is in the script {script}, and {language.name} has no sound transliteration from that "
            f"into {target}. Choose another --script, or give the corpus as a --source, in its own script.",
            name,
        )
    if script != target:
        log.info("%s is transliterated from %s into %s.", name, script, target)
