"""What a language plugin describes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from lowres_ner.text import Offsets, Rewritten, Words


@dataclass(frozen=True)
class Script:
    """One way of writing a language. `code` is ISO 15924; `encoder` is the alias to suggest for it."""

    code: str
    letters: str = ""
    direction: Literal["ltr", "rtl", "ttb"] = "ltr"
    spaced: bool = True
    encoder: str = "xlmr"


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    scripts: Sequence[Script]
    normalization_version: int = 1
    extractor: str | None = None
    schemas: Sequence[str] = ()
    starter: str | None = None
    samples: Sequence[str] = ()
    ocr: Mapping[str, str] = field(default_factory=dict)
    sections: Mapping[str, tuple[Sequence[str], Sequence[str]]] = field(default_factory=dict)
    given_names: Sequence[str] = ()
    role_words: Sequence[str] = ()
    suffixes: Sequence[str] = ()

    def script(self, code: str) -> Script:
        raise NotImplementedError

    def detect_script(self, text: str, prefer: str | None = None) -> str | None:
        """The ISO 15924 code of the text's script, also a foreign one; None if it has no letter."""
        raise NotImplementedError

    def main_script(self, texts: Iterable[str]) -> str:
        """The script of a corpus. A DataError if it is none of this language's."""
        raise NotImplementedError

    def can_read(self, source: str | None, target: str) -> bool:
        """Whether a model of the script `target` can read text in the script `source`."""
        raise NotImplementedError

    def normalize(self, text: str, to: str | None = None, source: str | None = None) -> Rewritten:
        raise NotImplementedError

    def words(self, text: str, to: str | None = None, source: str | None = None) -> Words:
        """Split and normalise. `source` is detected if not given; `to` transliterates."""
        raise NotImplementedError

    def sentences(self, text: str) -> list[Offsets]:
        raise NotImplementedError

    def trim(self, text: str, start: int, end: int) -> Offsets:
        """The span without edge whitespace, invisibles and sentence punctuation. It may come out empty."""
        raise NotImplementedError
