"""The one definition of "the same text", and the one word count."""

import hashlib
import unicodedata
from collections.abc import Iterable, Sequence

import regex

from lowres_ner.errors import UsageError
from lowres_ner.plugin import Language
from lowres_ner.text import Document

_UNSEEN = regex.compile(r"[\s\p{Cf}\N{ARABIC TATWEEL}]+")
# What spaces part, a Tibetan syllable, or an ideograph.
_WORD = regex.compile(r"\p{Han}|[^\s\p{Han}\N{TIBETAN MARK INTERSYLLABIC TSHEG}]+")
_TEXTS_THAT_TELL_THE_SCRIPT = 50


def text_key(text: str, language: Language | None = None, script: str | None = None) -> str:
    """What duplicates share: the text without case, spacing, invisible marks and presentation forms.

    With a language its spelling variants are the same too, and with a script so are its transliterations.
    """
    if language:
        text = _normalized(text, language, script)
    return _UNSEEN.sub("", unicodedata.normalize("NFKC", text).casefold())


def text_hash(language: Language, script: str, text: str) -> str:
    """A short hash of a text's normalised words. Saved models hold these, so it must never change."""
    return hashlib.blake2b(
        _normalized(text, language, script).encode(errors="surrogatepass"), digest_size=6
    ).hexdigest()


def sentence_hashes(language: Language, script: str, documents: Iterable[Document]) -> frozenset[str]:
    """The `text_hash` of each sentence of these records, by which it is known inside another text."""
    texts = {own.text[start:end] for own in documents for start, end in language.sentences(own.text)}
    return frozenset(text_hash(language, script, text) for text in texts)


def _normalized(text: str, language: Language, script: str | None) -> str:
    source = language.readable_source(text, script) if script else language.detect_script(text)
    return " ".join(language.words(text, to=script, source=source).forms)


def count_words(documents: Sequence[Document], language: Language | None = None) -> int:
    """Tokens where a record has them. Otherwise what spaces part or, in a script without spaces, its syllables."""
    split = language.words if language and _is_unspaced(documents, language) else _WORD.findall
    return sum(len(split(document.text) if document.tokens is None else document.tokens) for document in documents)


def _is_unspaced(documents: Sequence[Document], language: Language) -> bool:
    sample = " ".join(document.text[:1000] for document in documents[:_TEXTS_THAT_TELL_THE_SCRIPT])
    try:
        return not language.script(language.detect_script(sample) or "").spaced
    except UsageError:
        return False
