"""Adding pieces to a tokenizer's own WordPiece, Unigram or BPE model.

A "token" is a piece as the model writes it, with its marker: "##ing", "▁the", "Ġthe".
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from functools import reduce
from statistics import median
from typing import Any

from tokenizers import Tokenizer

from lowres_ner.errors import UsageError
from lowres_ner.plugin import Piece


class Editor(ABC):
    """Holds a tokenizer's serialised form and the tokens added to it. Old ids never change."""

    continuation = ""
    prunable = True

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.original = tokenizer
        self.spec: dict[str, Any] = json.loads(tokenizer.to_str())
        self.old: dict[str, int] = tokenizer.get_vocab()
        self.first_new = max(self.old.values()) + 1
        self.new: dict[str, Any] = {}

    def __contains__(self, token: str) -> bool:
        return token in self.old or token in self.new

    def chunks(self, form: str) -> list[str]:
        """What the model is given for a word, after the encoder's own normaliser and pre-tokenizer."""
        normalizer, splitter = self.original.normalizer, self.original.pre_tokenizer
        text = normalizer.normalize_str(form) if normalizer else form
        return [chunk for chunk, _ in splitter.pre_tokenize_str(text)] if splitter else [text]

    def join(self, left: str, right: str) -> str:
        return left + right.removeprefix(self.continuation)

    def token(self, piece: Piece) -> str | None:
        """The token for a piece, unless the pre-tokenizer would cut it."""
        chunks = self.chunks(piece.text)
        if len(chunks) != 1:
            return None
        return chunks[0] if piece.initial else self.continuation + chunks[0].lstrip("▁Ġ")

    def piece(self, token: str) -> Piece:
        return Piece(token.removeprefix("▁"), token.startswith("▁"))

    def replaced(self, token: str) -> list[int]:
        """The old pieces that spell a token. Unknown letters are passed over."""
        unknown = self.spec["model"].get("unk_id")
        return [part.id for part in self.original.model.tokenize(token) if part.id != unknown]

    def spell(self, token: str, known: Collection[str]) -> list[str]:
        """Spell a token with known ones, longest first, passing over letters that none covers."""
        parts = []
        rest = token.removeprefix(self.continuation)
        marker = token[: len(token) - len(rest)]
        while rest:
            end = next((end for end in range(len(rest), 0, -1) if marker + rest[:end] in known), 0)
            if end:
                parts.append(marker + rest[:end])
            rest, marker = rest[end or 1 :], self.continuation
        return parts

    def build(self) -> Tokenizer:
        model = self.spec["model"] | self._vocabulary()
        return Tokenizer.from_str(json.dumps(self.spec | {"model": model}))

    def _numbered(self) -> dict[str, int]:
        # Added tokens go into the model too: left out, they would be renumbered after the new pieces.
        return self.old | {token: self.first_new + index for index, token in enumerate(self.new)}

    @abstractmethod
    def add_letters(self, letters: Iterable[str]) -> None:
        """Make each of these characters known wherever it stands in a word."""

    @abstractmethod
    def add(self, parts: Sequence[str]) -> None:
        """Add the token that these known tokens make together."""

    @abstractmethod
    def _vocabulary(self) -> dict[str, Any]:
        """The fields of the serialised model that hold the old and the new tokens."""


class WordPieceEditor(Editor):
    def __init__(self, tokenizer: Tokenizer) -> None:
        super().__init__(tokenizer)
        self.continuation = self.spec["model"]["continuing_subword_prefix"]

    def piece(self, token: str) -> Piece:
        return Piece(token.removeprefix(self.continuation), not token.startswith(self.continuation))

    def replaced(self, token: str) -> list[int]:
        return [self.old[part] for part in self.spell(token, self.old)]

    def add_letters(self, letters: Iterable[str]) -> None:
        for letter in letters:
            for character in "".join(self.chunks(letter)):
                self.add([character])
                # Punctuation and Han characters are always cut loose, and so never continue a word.
                if len(self.chunks(f"a{character}")) == 1:
                    self.add([self.continuation + character])

    def add(self, parts: Sequence[str]) -> None:
        if (token := reduce(self.join, parts)) not in self:
            self.new[token] = None

    def _vocabulary(self) -> dict[str, Any]:
        return {"vocab": self._numbered()}


class UnigramEditor(Editor):
    # A new piece scores just above its parts. It then wins where they stood together, and does not cut
    # into words that the encoder spelled another way.
    BONUS = 1.0

    def __init__(self, tokenizer: Tokenizer) -> None:
        super().__init__(tokenizer)
        self.scores: dict[str, float] = dict(self.spec["model"]["vocab"])
        self.usual = median(self.scores.values())

    def add_letters(self, letters: Iterable[str]) -> None:
        for letter in letters:
            for character in "".join(self.chunks(letter)):
                if character not in self:
                    self.new[character] = self.scores[character] = self.usual

    def add(self, parts: Sequence[str]) -> None:
        if (token := "".join(parts)) not in self:
            score = sum(self.scores.get(part, self.usual) for part in parts) + self.BONUS * (len(parts) - 1)
            self.new[token] = self.scores[token] = min(score, 0.0)

    def _vocabulary(self) -> dict[str, Any]:
        listed = self.spec["model"]["vocab"]
        added = sorted((id, token) for token, id in self.old.items() if id >= len(listed))
        return {"vocab": [*listed, *([token, 0.0] for _, token in added), *map(list, self.new.items())]}


class BpeEditor(Editor):
    # A token is reached through its merges, so even an unused one may be a step to another.
    prunable = False

    def __init__(self, tokenizer: Tokenizer) -> None:
        super().__init__(tokenizer)
        self.merges = dict.fromkeys(map(tuple, self.spec["model"]["merges"]))

    def piece(self, token: str) -> Piece:
        text = self.original.decoder.decode([token]) if self.original.decoder else token
        return Piece(text.strip(), token.startswith(("Ġ", "▁")))

    def add_letters(self, letters: Iterable[str]) -> None:
        # With bytes nothing is unknown, but a letter is better one piece than three.
        for letter in letters:
            if token := self.token(Piece(letter, initial=False)):
                self.new |= {character: None for character in token if character not in self}
                self.add([part.value for part in self.original.model.tokenize(token)] or [token])

    def add(self, parts: Sequence[str]) -> None:
        token = parts[0]
        for part in parts[1:]:
            self.merges.setdefault((token, part))
            token += part
            if token not in self:
                self.new[token] = None

    def _vocabulary(self) -> dict[str, Any]:
        return {"vocab": self._numbered(), "merges": list(self.merges)}


def editor_for(tokenizer: Tokenizer) -> Editor:
    editors = {"WordPiece": WordPieceEditor, "Unigram": UnigramEditor, "BPE": BpeEditor}
    kind = type(tokenizer.model).__name__
    if kind not in editors:
        raise UsageError(f"a {kind} tokenizer cannot be expanded. Pass --set vocab.mode=none.")
    return editors[kind](tokenizer)  # type: ignore[abstract]
