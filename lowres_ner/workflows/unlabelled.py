"""The unlabelled text of a run."""

import logging
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from lowres_ner.corpus.inputs import read_inputs
from lowres_ner.encoding.examples import word_forms
from lowres_ner.files import StrPath
from lowres_ner.plugin import Language, Splits

log = logging.getLogger("lowres_ner")


def read_text(paths: StrPath | Sequence[StrPath], language: Language) -> list[str]:
    files = [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]
    return [document.text for document in read_inputs(files, language)] if files else []


def without_held_out(texts: Sequence[str], splits: Splits, language: Language, script: str) -> Sequence[str]:
    """Unlabelled text is often the archive that the corpus came from. Keep the scored records out of it."""
    if not texts:
        return texts
    held_out = HeldOut(word_forms((doc.text for doc in (*splits.valid, *splits.test)), language, script))
    kept = [text for text in texts if not any(map(held_out.occurs_in, word_forms([text], language, script)))]
    if len(kept) < len(texts):
        log.warning("left out %d unlabelled texts that hold a validation or test record.", len(texts) - len(kept))
    return kept


class HeldOut:
    """Finds held-out passages inside longer ones. One too short to be telling must match whole."""

    TELLING = 6

    def __init__(self, passages: Iterable[list[str]]) -> None:
        self._by_opening: defaultdict[tuple[str, ...], list[list[str]]] = defaultdict(list)
        for forms in passages:
            self._by_opening[tuple(forms[: self.TELLING])].append(forms)

    def occurs_in(self, forms: list[str]) -> bool:
        return any(
            forms[start : start + len(held)] == held
            for start in range(max(len(forms) - self.TELLING + 1, 1))
            for held in self._by_opening.get(tuple(forms[start : start + self.TELLING]), ())
        )
