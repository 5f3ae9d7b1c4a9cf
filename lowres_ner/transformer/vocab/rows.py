"""Embedding rows for new pieces."""

from collections.abc import Collection
from typing import Any

import torch
from anyascii import anyascii

from lowres_ner.plugin import Initialiser, NewRows, Piece
from lowres_ner.transformer.vocab.expansion import Expansion


def grow_embeddings(model: Any, expansion: Expansion, initialiser: Initialiser, deviation: float, seed: int) -> None:
    if not expansion.tokens:
        return
    editor = expansion.editor

    def romanised(token: str) -> list[int]:
        piece = editor.piece(token)
        letters = "".join(filter(str.isalnum, anyascii(piece.text)))
        latin = editor.token(Piece(letters, piece.initial)) if letters else None
        return editor.replaced(latin) if latin else []

    rows = initialiser.rows(
        NewRows(
            table=model.get_input_embeddings().weight.detach(),
            replaced=[editor.replaced(token) for token in expansion.tokens],
            romanised=[romanised(token) for token in expansion.tokens],
            deviation=deviation,
            generator=torch.Generator().manual_seed(seed),
        )
    )
    embeddings = model.get_input_embeddings()
    # Some encoders have spare rows past their last token. The new ids take those over.
    table = torch.cat([embeddings.weight.detach()[: editor.first_new], rows])
    embeddings.weight = torch.nn.Parameter(table)
    embeddings.num_embeddings = model.config.vocab_size = len(table)


def fill_untrained(table: torch.Tensor, expansion: Expansion, trained: Collection[int]) -> None:
    """Give each new piece that training never met the mean of the trained pieces that spell it.

    Such pieces come from unlabelled text. A row that started at random would otherwise stay noise.
    """
    known = {token: id for token, id in expansion.tokenizer.get_vocab().items() if id in trained}
    for id, token in enumerate(expansion.tokens, start=expansion.editor.first_new):
        if id not in trained and (parts := expansion.editor.spell(token, known)):
            table[id] = table[[known[part] for part in parts]].mean(dim=0)
