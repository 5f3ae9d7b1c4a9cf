import json
from collections import Counter

import pytest
import torch
from transformers import AutoModel, AutoTokenizer

import lowres_ner
from lowres_ner.encoding.examples import Example
from lowres_ner.encoding.pieces import PieceEncoder
from lowres_ner.plugin import EntityType, Schema, registry
from lowres_ner.transformer.encoder import Pretrained
from lowres_ner.transformer.vocab.expansion import add_pieces, add_words
from lowres_ner.transformer.vocab.merges import learn_merges
from lowres_ner.transformer.vocab.rows import fill_untrained, grow_embeddings
from lowres_ner.transformer.vocab.words import WordCounts, count_words

UG = registry.languages["ug"]
PEOPLE = Schema("people", [EntityType("PER", person=True)])
CITY, NAME = "ئۈرۈمچى", "ئەركىن"


@pytest.fixture(params=["wordpiece", "unigram", "bpe"])
def encoder(request, tiny_encoders):
    return Pretrained(str(tiny_encoders[request.param]))


def expand(encoder, words, language=UG, size=1000, script=None):
    counts = words if isinstance(words, WordCounts) else WordCounts(Counter(words), frozenset())
    expansion = add_pieces(encoder.tokenizer, counts, language, script or language.scripts[0].code, 2, size)
    return expansion, PieceEncoder(expansion.tokenizer, encoder.unknown)


def test_the_commonest_pair_is_merged_first_and_rare_ones_never():
    spellings = {("a", "b", "c"): 3, ("b", "c"): 2, ("x", "y"): 1}
    assert list(learn_merges(spellings, str.__add__, 2)) == [("b", "c"), ("a", "bc")]


@pytest.mark.parametrize("code", ["ug", "bo", "mn", "kk"])
def test_no_letter_is_unknown_though_the_text_had_none_of_them(encoder, code):
    language = registry.languages[code]
    _, pieces = expand(encoder, {"the": 2}, language)
    for letter in filter(str.isalpha, "".join(script.letters for script in language.scripts)):
        assert encoder.unknown not in pieces.word(letter * 2)


def test_a_language_without_a_plugin_gets_its_whole_script(encoder):
    _, pieces = expand(encoder, {"ሰላም": 2}, registry.languages["und"], script="Ethi")
    assert encoder.unknown not in pieces.word("ጎንደር")


def test_a_common_word_becomes_one_piece_and_old_ids_stay(encoder):
    expansion, pieces = expand(encoder, {CITY: 5})
    assert len(pieces.word(CITY)) == 1
    assert encoder.tokenizer.get_vocab().items() <= expansion.tokenizer.get_vocab().items()
    assert expansion.tokenizer.get_added_tokens_decoder().keys() == encoder.tokenizer.get_added_tokens_decoder().keys()


def test_a_new_piece_does_not_cut_another_word_in_two(encoder):
    expansion, _ = expand(encoder, {"mpa": 5})
    assert set(expansion.tokenizer.encode("Kampala", add_special_tokens=False).word_ids) == {0}
    assert len(expansion.tokenizer.encode("mpa", add_special_tokens=False)) == 1


def test_no_piece_spells_a_word_seen_only_in_names(encoder):
    # The longer word is public, and merging its letters passes through the name.
    labelled = [Example([NAME, CITY, NAME + "لىك"], ["B-PER", "O", "O"])] * 5
    expansion, pieces = expand(encoder, count_words(labelled, [[NAME]] * 9, PEOPLE))
    assert NAME not in {expansion.editor.piece(token).text for token in expansion.tokens}
    assert len(pieces.word(CITY)) == 1


def test_unlabelled_words_that_look_like_names_are_private():
    unlabelled = [[NAME + "نىڭ", "گۈلنارغا", "Marwenko", CITY]]
    words = count_words([Example([NAME], ["B-PER"])], unlabelled, PEOPLE, given_names=["گۈلنار"])
    assert list(words.public) == [CITY]


def test_size_caps_the_pieces_beyond_letters(encoder):
    letters = len(expand(encoder, {CITY: 5, NAME: 5}, size=0)[0].tokens)
    assert letters < len(expand(encoder, {CITY: 5, NAME: 5}, size=3)[0].tokens) <= letters + 3


def test_fractions_of_the_word_list_are_nested(encoder):
    words = [CITY + letter for letter in "ابتجدرزسشغ"]
    small, large = (add_words(encoder.tokenizer, words, share, seed=1).tokens for share in (0.3, 0.8))
    assert (len(small), len(large)) == (3, 8)
    assert set(small) < set(large)


def test_a_new_row_points_the_way_of_the_pieces_it_replaces(encoder):
    expansion, pieces = expand(encoder, {"xyz": 5})
    model = encoder.model()
    old = model.get_input_embeddings().weight.detach().clone()
    grow_embeddings(model, expansion, registry.initialisers["mean"], 0.02, seed=0)
    table = model.get_input_embeddings().weight.detach()
    assert len(table) == expansion.tokenizer.get_vocab_size()
    assert torch.equal(table[: len(old)], old)
    mean = old[encoder.pieces.word("xyz")].mean(dim=0)
    assert torch.cosine_similarity(table[pieces.word("xyz")[0]], mean, dim=0) > 0.999


def test_a_piece_that_training_never_met_takes_the_mean_of_trained_ones(tiny_encoders):
    encoder = Pretrained(str(tiny_encoders["wordpiece"]))
    expansion, pieces = expand(encoder, {"xyz": 5})
    table = torch.randn(expansion.tokenizer.get_vocab_size(), 4)
    letters = encoder.pieces.word("xyz")
    fill_untrained(table, expansion, set(letters))
    assert torch.allclose(table[pieces.word("xyz")[0]], table[letters].mean(dim=0))


def test_vocab_reports_coverage_and_saves_an_encoder_that_transformers_loads(
    cli, tiny_encoders, small_corpus, tmp_path
):
    call = (
        "vocab",
        "--lang",
        "ug",
        "--encoder",
        tiny_encoders["wordpiece"],
        "--data",
        small_corpus,
        "--json",
    )
    found = json.loads(cli(*call, "--out", tmp_path / "a").stdout)
    assert found["before"]["unknown_word_rate"] > 0.8
    assert found["after"]["unknown_word_rate"] == 0
    assert (
        len(AutoTokenizer.from_pretrained(tmp_path / "a"))
        == AutoModel.from_pretrained(tmp_path / "a").config.vocab_size
    )
    cli(*call, "--out", tmp_path / "b")
    for name in ("tokenizer.json", "model.safetensors"):
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()


@pytest.mark.parametrize("name", ["mbert", "xlmr"])
def test_real_encoders_cover_court_judgments_after_expansion(shared_data, name):
    try:
        found = lowres_ner.expand_vocabulary("ug", name, data="bilegalnerd")
    except lowres_ner.errors.EncoderUnavailable as error:
        pytest.skip(str(error))
    assert found["before"]["pieces_per_word"] > 2.4
    assert found["after"]["pieces_per_word"] <= 1.6
    assert found["after"]["unknown_word_rate"] < 0.001
