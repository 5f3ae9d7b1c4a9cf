"""Corpora in their parts, and named data sets."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from lowres_ner.plugin.language import Language
from lowres_ner.text import Document


@dataclass(frozen=True)
class SourceCorpus:
    """Labelled documents in another language, to learn from beside the corpus itself. They are never scored."""

    name: str
    language: Language
    script: str
    documents: Sequence[Document]
    terms: str = ""


@dataclass(frozen=True)
class Splits:
    """A labelled corpus in its three parts.

    Attributes:
        train: The records to learn from.
        valid: The records to make choices by.
        test: The records to score. There may be none.
        name: The corpus's name, or the names of several, joined by "+".
        terms: The terms of use of the corpora and their sources.
        schema: The name of its registered schema, if it has one.
        starter: It is demonstration data.
        sources: Corpora in other languages.
        script: The script that the model is to read, where that is not simply the corpus's own.
        carved: The test records that were split off a file, and not given as a test part.
        paths: The files and folders that were read, which no output may replace.
    """

    train: Sequence[Document]
    valid: Sequence[Document]
    test: Sequence[Document]
    name: str = ""
    terms: str = ""
    schema: str | None = None
    starter: bool = False
    sources: Sequence[SourceCorpus] = ()
    script: str | None = None
    carved: Sequence[Document] = ()
    paths: Sequence[Path] = ()

    def pooled(self) -> "Splits":
        """The corpus for cross-validation: `train` holds every record but those of a given test part."""
        carved = set(map(id, self.carved))
        train = [*self.train, *self.valid, *(document for document in self.test if id(document) in carved)]
        test = [document for document in self.test if id(document) not in carved]
        return replace(self, train=train, test=test, carved=())


@dataclass(frozen=True)
class DataFile:
    """One file at a pinned address. `name` is its name under `$LOWRES_NER_DATA/<data set>/`."""

    name: str
    url: str
    sha256: str


@dataclass(frozen=True)
class Dataset:
    """A corpus that `--data` can name: files to download, or a function that generates it.

    The keys of `files` are "train", "valid" and "test", or "all" for one file that is to be split.
    """

    name: str
    language: str
    description: str
    terms: str
    files: Mapping[str, DataFile] = field(default_factory=dict)
    generate: Callable[[], Splits] | None = None
    schema: str | None = None
