"""The unlabelled text of a run."""

import logging
from collections.abc import Iterable, Iterator, Sequence

from lowres_ner.corpus.arguments import listed
from lowres_ner.corpus.inputs import read_inputs
from lowres_ner.encoding.examples import word_forms
from lowres_ner.files import StrPath
from lowres_ner.plugin import Language, Splits
from lowres_ner.runs.request import Unlabelled
from lowres_ner.text import Document

log = logging.getLogger("lowres_ner")
PHRASE = 6


def read_unlabelled(given: Unlabelled, language: Language) -> list[str]:
    items: list[StrPath | Document] = listed(given)
    files = [item for item in items if not isinstance(item, Document)]
    documents = [item for item in items if isinstance(item, Document)]
    return [document.text for document in (*documents, *(read_inputs(files, language) if files else ()))]


def without_held_out(texts: Sequence[str], splits: Splits, language: Language, script: str) -> Sequence[str]:
    """Unlabelled text is often the archive that the corpus came from. Keep the scored records out of it.

    It may be cut into other lines than the records, so any phrase that only they have gives it away.
    """
    if not texts:
        return texts

    def phrases(some: Iterable[str]) -> Iterator[tuple[str, ...]]:
        for text in some:
            for forms in word_forms((text[start:end] for start, end in language.sentences(text)), language, script):
                yield from (tuple(forms[at : at + PHRASE]) for at in range(max(len(forms) - PHRASE + 1, 1)))

    held_out = set(phrases(document.text for document in (*splits.valid, *splits.test)))
    held_out.difference_update(phrases(document.text for document in splits.train))
    kept = [text for text in texts if held_out.isdisjoint(phrases([text]))]
    if len(kept) < len(texts):
        log.warning("left out %d unlabelled texts that quote a validation or test record.", len(texts) - len(kept))
    return kept
