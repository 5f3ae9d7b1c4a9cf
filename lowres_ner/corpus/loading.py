"""From what the user named to one corpus in three parts."""

import logging
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from lowres_ner.corpus.folders import ALL
from lowres_ner.corpus.grouping import origins_noted
from lowres_ner.corpus.joining import join, refuse_unreadable
from lowres_ner.corpus.label_maps import LabelMapLike, parse_label_map
from lowres_ner.corpus.locating import CorpusLike, Located, Records, corpora, locate, locate_part
from lowres_ner.corpus.reading import read, read_gold, read_strictly
from lowres_ner.corpus.same_text import text_key
from lowres_ner.corpus.splitting import divide, divide_evenly
from lowres_ner.errors import DataError, UsageError
from lowres_ner.plugin import Language, SourceCorpus, Splits, registry
from lowres_ner.text import Document

__all__ = ["Corpora", "load_splits", "read_gold"]

log = logging.getLogger("lowres_ner")
Corpora = CorpusLike | Sequence[CorpusLike] | None
_LANGUAGE_PREFIX = re.compile(r"(?!hf:)(?P<code>[a-z]{2,3})(?:-(?P<script>[A-Za-z]{4}))?:(?P<name>.+)")


def load_splits(
    language: Language,
    data: Corpora = None,
    train: Corpora = None,
    valid: Corpora = None,
    test: Corpora = None,
    *,
    source: Corpora = None,
    label_map: LabelMapLike = None,
    script: str | None = None,
    seed: int = 0,
    format: str | None = None,
    required: bool = True,
    balanced: bool = False,
) -> Splits:
    """Load one corpus or several, and join them.

    Args:
        language: Their language.
        data: Data sets, folders, or files and records that are split 8:1:1.
        train: Training files or records, in place of `data`. Without `valid`, a tenth is set aside.
        valid: Validation files or records.
        test: Test files or records.
        source: Corpora in other languages. A name may start with its language and a script, as "kk-Arab:FILE".
        label_map: Types to rename or drop, in all of them.
        script: The script to transliterate into. By default, that of the first corpus.
        seed: Picks the parts.
        format: The files' format, if it is not to be told from their content.
        required: With nothing named, take the language's starter corpus. Otherwise the parts are empty.
        balanced: Split with `divide_evenly`, on which runs of 0.2.0 began.
    """
    renamed = parse_label_map(label_map)
    named, training, validation, testing = map(corpora, (data, train, valid, test))
    if named and (training or validation or testing):
        raise UsageError("give either --data, or --train with --valid and --test, not both.")
    if (validation or testing) and not training and required:
        raise UsageError("--valid and --test need a --train file too.")
    if required and not (named or training):
        named = [_starter(language)]
    found = [locate(corpus, language) for corpus in named] + _given_parts(training, validation, testing, language)
    loaded = [_load(corpus, language, seed, format, balanced) for corpus in found]
    sources = [_load_source(corpus, format) for corpus in corpora(source)]
    splits = join(loaded, [corpus for corpus, _ in sources], language, renamed, script)
    paths = [path for _, read_from in sources for path in read_from]
    return replace(splits, paths=[*splits.paths, *paths]) if paths else splits


def _given_parts(
    training: list[CorpusLike], validation: list[CorpusLike], testing: list[CorpusLike], language: Language
) -> list[Located]:
    """Each training file is a corpus with types of its own. Several share their validation and test files."""
    scored: dict[str, Sequence[Records]] = {
        part: [records for corpus in given for records in locate_part(corpus, part, language).parts[ALL]]
        for part, given in (("valid", validation), ("test", testing))
        if given
    }
    found = [locate_part(corpus, "train", language) for corpus in training]
    if len(found) == 1:
        return [replace(found[0], parts={"train": found[0].parts[ALL]} | scored)]
    no_validation: dict[str, Sequence[Records]] = {"valid": []} if validation else {}
    found = [replace(corpus, parts={"train": corpus.parts[ALL]} | no_validation) for corpus in found]
    return [*found, Located("", {"train": [], "valid": []} | scored)] if scored else found


def _starter(language: Language) -> str:
    if language.starter:
        return language.starter
    own = [name for name, known in registry.datasets.items() if known.language == language.code]
    raise UsageError(
        f"{language.name} has no starter corpus. Supply labelled sentences, such as CoNLL or JSONL, "
        "with --data FILE or with --train, --valid and --test. With no labels, use --recipe transfer."
        + "".join(f" Or use a public corpus: --data {name}." for name in own[:1])
    )


def _load(found: Located, language: Language, seed: int, format: str | None, balanced: bool) -> Splits:
    if found.splits:
        schema = found.splits.schema or found.schema
        return replace(found.splits, name=found.name, terms=found.terms, schema=schema)
    if not found.parts.keys() & {"train", ALL}:
        raise DataError("no file here is named like train. Name the files with --train and --test.", found.name)

    def split(documents: list[Document], *shares: int) -> list[list[Document]]:
        return divide_evenly(documents, shares, seed, by_source=False) if balanced else divide(documents, shares, seed)

    parts = {part: _read(pieces, None if found.language else format, language) for part, pieces in found.parts.items()}
    _refuse_left_out(found.others, parts.values(), language)
    carved: list[Document] = []
    if ALL in parts:
        parts["train"], parts["valid"], parts["test"] = *_, carved = split(parts[ALL], 8, 1, 1)
        log.info("%s is split about 8:1:1 into training, validation and test records.", found.name)
    elif "valid" not in parts:
        parts["train"], parts["valid"] = split(parts["train"], 9, 1)
        log.info("About a tenth of the training records of %s is set aside for validation.", found.name)
    test = parts.get("test", [])
    return Splits(
        parts["train"], parts["valid"], test, found.name, found.terms, found.schema, carved=carved, paths=_paths(found)
    )


def _read(pieces: Sequence[Records], format: str | None, language: Language) -> list[Document]:
    return [doc for records in pieces for doc in origins_noted(records, read_strictly([records], format, language))]


def _paths(found: Located) -> list[Path]:
    pieces = (piece for listed in found.parts.values() for piece in listed)
    return list(dict.fromkeys(Path(piece) for piece in pieces if isinstance(piece, str | os.PathLike)))


def _refuse_left_out(others: Sequence[Path], parts: Iterable[list[Document]], language: Language) -> None:
    """A file beside the parts must hold no labelled record that they lack. The file that was split holds none."""
    known = {text_key(document.text) for part in parts for document in part} if others else set()
    for path in others:
        try:
            records = read(path, language=language, report=lambda _: None, keep_going=True)
            new = any(record.entities and text_key(record.text) not in known for record in records)
        except DataError:
            log.warning("%s is not used: it is named like no part, and is no labelled corpus.", path)
            continue
        if new:
            raise DataError(
                "this has labelled records, but is not named like train, valid (or dev) or test, so it would be "
                "left out. Move it to another folder, and to use it name it with a second --data.",
                path,
            )


def _load_source(given: CorpusLike, format: str | None) -> tuple[SourceCorpus, list[Path]]:
    code = wanted = None
    if isinstance(given, str) and not Path(given).exists() and (prefix := _LANGUAGE_PREFIX.fullmatch(given)):
        code, wanted, given = prefix.groups()
    found = locate(given, registry.languages.find(code) if code else None)
    language = registry.languages.find(code or found.language or registry.languages.default)
    pieces = [records for part, listed in found.parts.items() if part != "test" for records in listed]
    if not (documents := read_strictly(pieces, None if found.language else format, language)):
        raise DataError("this source has only a test part, which is never trained on. Name its file.", found.name)
    script = language.main_script(document.text for document in documents)
    log.info("Source: %s, %d records in %s (%s), no test part.", found.name, len(documents), language.name, script)
    target = language.script(wanted).code if wanted else script
    refuse_unreadable(found.name, language, script, target)
    return SourceCorpus(found.name, language, target, documents, found.terms), _paths(found)
