"""`normalize`: normalising text for people to read, and transliterating it on request."""

from collections.abc import Iterable, Iterator

from lowres_ner.corpus.transliterating import transliterated
from lowres_ner.plugin import Language, registry
from lowres_ner.text import Document, Source


def normalize(text: str, lang: str | Language, to: str | None = None) -> str:
    """The text as a model sees it. Each line has a script of its own, and line ends are kept.

    Args:
        text: Any text.
        lang: Its language.
        to: The ISO 15924 code of a script to transliterate into.
    """
    return "\n".join(normalize_lines(text.split("\n"), lang, to))


def normalize_lines(
    lines: Iterable[str], lang: str | Language, to: str | None = None, file: str = "text"
) -> Iterator[str]:
    """Like `normalize`, a line at a time. `file` is what errors call their source."""
    language = registry.languages.find(lang)
    if to is None:
        return (language.normalize(line).text for line in lines)
    documents = (Document(line, source=Source(file, number)) for number, line in enumerate(lines, 1))
    return (document.text for document in transliterated(documents, language, language.script(to).code))
