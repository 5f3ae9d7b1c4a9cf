"""Normalising text for people to read, and transliterating it on request."""

import logging
from collections.abc import Iterable, Iterator

from lowres_ner.errors import DataError
from lowres_ner.plugin import Language, registry
from lowres_ner.text import Source

log = logging.getLogger("lowres_ner")


def normalize(text: str, lang: str, to: str | None = None) -> str:
    """The text as a model sees it. `to` is the ISO 15924 code of a script to transliterate into.

    Each line is a document with a script of its own, and line ends are kept.
    """
    return "\n".join(normalize_lines(text.split("\n"), lang, to))


def normalize_lines(lines: Iterable[str], lang: str, to: str | None = None, file: str = "text") -> Iterator[str]:
    language = registry.languages.find(lang)
    if to is None:
        return (language.normalize(line).text for line in lines)
    return _transliterated(lines, language, language.script(to).code, file)


def _transliterated(lines: Iterable[str], language: Language, to: str, file: str) -> Iterator[str]:
    own = {script.code for script in language.scripts}
    foreign: set[str | None] = set()
    for number, line in enumerate(lines, 1):
        source = language.detect_script(line, to)
        if source in own and not language.can_read(source, to):
            raise DataError(
                f"this line is in the script {source}, and {language.name} has no sound transliteration from "
                f"that into {to}. Leave out --to to normalise it as it is.",
                Source(file, number),
            )
        if source not in (*own, to, None, *foreign):
            foreign.add(source)
            log.warning("%s: lines in the script %s are not transliterated.", Source(file, number), source)
        try:
            yield language.normalize(line, to, source).text
        except DataError as error:
            raise DataError(str(error), Source(file, number)) from error
