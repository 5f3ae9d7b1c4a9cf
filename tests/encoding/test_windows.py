import pytest
from hypothesis import given
from hypothesis import strategies as st

from lowres_ner.encoding.examples import examples, warn_of_lost_spans
from lowres_ner.encoding.passages import LONGEST_PASSAGE, passages
from lowres_ner.encoding.windows import Windower
from lowres_ner.plugin import registry
from lowres_ner.text import Document, Span
from lowres_ner.transformer.encoder import Pretrained

UND = registry.languages["und"]


@pytest.fixture(scope="module", params=["wordpiece", "unigram", "bpe"])
def pieces(request, tiny_encoders):
    return Pretrained(str(tiny_encoders[request.param])).pieces


@given(st.lists(st.text("abc", min_size=1, max_size=25), min_size=1, max_size=40), st.integers(8, 30))
def test_every_word_is_read_at_its_first_piece_in_exactly_one_window(pieces, forms, length):
    windows = Windower(pieces, length)(forms)
    assert [window.word + n for window in windows for n in range(len(window.firsts))] == list(range(len(forms)))
    assert [window.ids[at] for window in windows for at in window.firsts] == [pieces.word(f)[0] for f in forms]
    assert max(len(window.ids) for window in windows) <= length


def test_a_word_at_a_seam_has_context_on_both_sides(pieces):
    first, second, *_ = Windower(pieces, 34)(["a"] * 100)
    assert len(first.ids) - first.firsts[-1] > 4
    assert second.firsts[0] > 3


@pytest.mark.parametrize("form", ["\N{ZERO WIDTH SPACE}", "\a", "[SEP]", "</s>", "<pad>"])
def test_odd_words_get_a_piece_and_never_a_control_token(pieces, form):
    assert pieces.word(form)
    assert not set(pieces.word(form)) & {*pieces.opening, *pieces.closing}


def cut(text):
    return [words.forms for words in passages(text, UND, "Latn", "Latn")]


def test_a_line_break_ends_a_passage_unless_it_wraps_a_sentence():
    assert cut("Lhasa\r\nKampala") == [["Lhasa"], ["Kampala"]]
    line = "word " * 12
    assert len(cut(f"{line}Tashi\nDolma left.")) == 1
    assert len(cut(f"{line}Tashi.\nDolma left.")) == 2
    assert len(cut(f"{line}Tashi\n\nDolma left.")) == 2


@pytest.mark.parametrize("unit", ["Dolma went home. ", "Dolma went home "])
def test_a_very_long_line_is_cut_between_words_and_loses_none(unit):
    text = unit * (LONGEST_PASSAGE // 5)
    parts = cut(text)
    assert len(parts) > 1
    assert [form for forms in parts for form in forms] == UND.words(text).forms


def test_training_spans_lose_glued_punctuation_and_those_left_empty_are_reported(caplog):
    document = Document.from_tokens(["in", "Lhasa,", "now", "."]).with_entities(
        [Span(3, 9, "LOC"), Span(13, 14, "LOC")]
    )
    assert examples([document], UND, "Latn")[0].tags == ["O", "B-LOC", "O", "O", "O"]
    warn_of_lost_spans([document], UND, "Latn")
    assert "1 training entities cannot be learned" in caplog.text
