import re

import pytest

from lowres_ner.plugin import registry
from lowres_ner.text import Document, Span


def labelled(marked, tokenised):
    """The entity is in brackets, and the tokens are what spaces part."""
    text, start, end = marked.replace("[", "").replace("]", ""), marked.index("["), marked.index("]") - 1
    tokens = [token.span() for token in re.finditer(r"\S+", text)] if tokenised else None
    return Document(text, [Span(start, end, "X")], tokens=tokens)


@pytest.mark.parametrize(
    ("marked", "tokenised", "entity"),
    [
        ("O [Banco do Brasil S.A.] lucrou", True, "Banco do Brasil S.A."),
        ("O [Banco do Brasil S.A.,] que lucrou.", True, "Banco do Brasil S.A."),
        ("O [Banco do Brasil S . A .] lucrou", True, "Banco do Brasil S . A ."),
        ("[Acme Ltd.] paid .", True, "Acme Ltd."),
        ("[Yahoo!] paid , once", True, "Yahoo!"),
        ("Ол [2020 ж.] келді .", True, "2020 ж."),
        ("Ask [Dolma T.] first", True, "Dolma T."),
        ("[Acme Ltd. ]paid", False, "Acme Ltd."),
        ("She left [Lhasa.] Then came", True, "Lhasa"),
        ("In [Lhasa,] it rained .", True, "Lhasa"),
        ("ئۇ [قەشقەرگە.] باردى .", True, "قەشقەرگە"),
        ("Then [,Dolma] came", True, "Dolma"),
        ("[དཔལ་འབྱོར་] ཕྱིན།", True, "དཔལ་འབྱོར"),
        ("It [.] rained", True, ""),
    ],
)
def test_an_entity_loses_only_the_punctuation_that_came_glued_to_a_token(marked, tokenised, entity):
    document = labelled(marked, tokenised)
    start, end = registry.languages.default.entity_edges(document, document.entities[0])
    assert document.text[start:end] == entity
