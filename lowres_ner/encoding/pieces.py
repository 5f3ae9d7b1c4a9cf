"""From word forms to the encoder's piece ids."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from tokenizers import Tokenizer


def without_word_marks(tokenizer: Tokenizer) -> Tokenizer:
    """A copy of the tokenizer that puts no word-start mark (▁ or Ġ) before a word, for a script without spaces.

    The encoder learned such a script from running text, where no mark stands between syllables. The change is
    saved with the tokenizer, so plain transformers gives the same pieces for split words.
    """

    def unmarked(node: dict[str, Any]) -> dict[str, Any]:
        if node.get("type") == "Metaspace":
            return node | {"prepend_scheme": "never"}
        return node | {"add_prefix_space": False} if node.get("type") == "ByteLevel" else node

    spec = json.loads(tokenizer.to_str())
    spec["pre_tokenizer"] = json.loads(json.dumps(spec["pre_tokenizer"]), object_hook=unmarked)
    return Tokenizer.from_str(json.dumps(spec))


class PieceEncoder:
    """Encodes each word on its own, as a tokenizer does with split words, and remembers the common ones."""

    def __init__(self, tokenizer: Tokenizer, unknown: int) -> None:
        # Saved truncation would cut silently, and a user's "[SEP]" is text.
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True
        self.tokenizer, self.unknown = tokenizer, unknown
        self._special = {id for id, token in tokenizer.get_added_tokens_decoder().items() if token.special}
        probe = tokenizer.encode("a")
        inner = [index for index, special in enumerate(probe.special_tokens_mask) if not special]
        self.opening, self.closing = probe.ids[: inner[0]], probe.ids[inner[-1] + 1 :]
        self.word = lru_cache(maxsize=1 << 16)(self._encode)

    def _encode(self, form: str) -> Sequence[int]:
        ids = self.tokenizer.encode(form, add_special_tokens=False).ids
        if not self._special.isdisjoint(ids):
            ids = [self.unknown if id in self._special else id for id in ids]
        # A word that the tokenizer erases still needs a piece to carry its tag.
        return ids or [self.unknown]
