"""From what the user named to a corpus in three parts."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from lowres_ner.corpus.datasets import dataset_files, folder_files
from lowres_ner.corpus.reading import read
from lowres_ner.corpus.splitting import divide
from lowres_ner.errors import DataError, UsageError, unknown
from lowres_ner.files import StrPath
from lowres_ner.plugin import Dataset, Finding, Language, Splits, registry
from lowres_ner.plugin.findings import logged
from lowres_ner.text import Document

log = logging.getLogger("lowres_ner")


def load_splits(
    language: Language,
    data: StrPath | Splits | None = None,
    train: StrPath | None = None,
    valid: StrPath | None = None,
    test: StrPath | None = None,
    *,
    seed: int = 0,
    format: str | None = None,
) -> Splits:
    """Load a named data set, a folder, one file (split 8:1:1) or the files of each part.

    A missing validation part is a tenth of the training file. With nothing named, the starter corpus.
    """
    named = {part: Path(path) for part, path in (("train", train), ("valid", valid), ("test", test)) if path}
    if data and named:
        raise UsageError("give either --data, or --train with --valid and --test, not both.")
    if isinstance(data, Splits):
        return data
    if named:
        if not train:
            raise UsageError("--valid and --test need a --train file too.")
        return _read_parts(named, named["train"].name, language, seed, format)
    if not (data := data or language.starter):
        own = [name for name, known in registry.datasets.items() if known.language == language.code]
        raise UsageError(
            f"{language.name} has no starter corpus. Supply labelled sentences, such as CoNLL or JSONL, "
            "with --data FILE or with --train, --valid and --test."
            + "".join(f" Or use a public corpus: --data {name}." for name in own[:1])
        )
    found = locate(data)
    if isinstance(found, Path):
        files = folder_files(found, language) if found.is_dir() else {"all": found}
        if not files.keys() & {"train", "all"}:
            raise DataError("no file here is named like train. Name the files with --train and --test.", found)
        return _read_parts(files, found.resolve().name, language, seed, format)
    # A data set filed under und belongs to a language with no built-in plugin, and someone may write one.
    if "und" not in (language.code, found.language) and language.code != found.language:
        raise UsageError(f"{found.name} is not in {language.name}. Use it with --lang {found.language}.")
    splits = found.generate() if found.generate else _read_parts(dataset_files(found), found.name, language, seed, None)
    return replace(splits, name=found.name, terms=found.terms, schema=splits.schema or found.schema)


def locate(data: StrPath) -> Dataset | Path:
    """A data set's name wins over a folder of that name, which is written ./name."""
    if isinstance(data, str) and data in registry.datasets:
        return registry.datasets[data]
    path = Path(data)
    if path.exists():
        return path
    if str(data).lower() in registry.datasets:
        return registry.datasets[str(data).lower()]
    if path.suffix or len(path.parts) > 1:
        raise DataError("there is no such file or folder. Check the path.", path)
    raise unknown("file, folder or data set", str(data), registry.datasets)


def read_gold(path: StrPath, format: str | None, language: Language) -> list[Document]:
    """Records to learn from or to score against. Any error in their labels stops the reading."""
    with logged() as tell:

        def report(finding: Finding) -> None:
            if finding.level == "error":
                raise DataError(finding.message, finding.source)
            tell(finding)

        return list(read(path, format, language=language, report=report, keep_source=False))


def _read_parts(files: Mapping[str, Path], name: str, language: Language, seed: int, format: str | None) -> Splits:
    parts = {part: read_gold(path, format, language) for part, path in files.items()}
    if "all" in parts:
        parts["train"], parts["valid"], parts["test"] = divide(parts["all"], (8, 1, 1), seed)
        log.info("%s is split 8:1:1 into training, validation and test records.", name)
    elif "valid" not in parts:
        parts["train"], parts["valid"] = divide(parts["train"], (9, 1), seed)
        log.info("A tenth of %s is set aside for validation.", files["train"].name)
    return Splits(parts["train"], parts["valid"], parts.get("test", []), name)
