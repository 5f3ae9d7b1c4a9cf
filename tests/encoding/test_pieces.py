import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from lowres_ner.encoding.pieces import PieceEncoder, without_word_marks
from lowres_ner.plugin import registry

PIECES = ["<unk>", "▁", "ལྷ་", "ས", "ར་", "ཕྱིན", "།"]
METASPACE = pre_tokenizers.Metaspace()


@pytest.mark.parametrize(
    "splitter", [METASPACE, pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), METASPACE])]
)
def test_syllables_get_the_pieces_of_running_text(splitter):
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in PIECES], unk_id=0))
    tokenizer.pre_tokenizer = splitter
    pieces = PieceEncoder(without_word_marks(tokenizer), unknown=0)
    forms = registry.languages["bo"].words("ལྷ་སར་ཕྱིན།").forms
    assert [PIECES[id] for form in forms for id in pieces.word(form)] == PIECES[2:]
    assert tokenizer.encode("ལྷ་སར་ཕྱིན།").tokens == PIECES[1:]


def test_a_byte_level_tokenizer_loses_its_leading_space():
    tokenizer = Tokenizer(models.BPE({"Ġ": 0, "a": 1}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
    assert without_word_marks(tokenizer).encode("a").tokens == ["a"]
