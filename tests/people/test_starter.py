import random
from dataclasses import replace

import pytest

import lowres_ner
from lowres_ner.encoding.augmentation import Augmenter
from lowres_ner.encoding.examples import Example
from lowres_ner.plugin import Corpus, registry
from lowres_ner_ug.names.grammar import decline
from lowres_ner_ug.people import GIVEN_NAMES, ROLE_WORDS
from lowres_ner_ug.starter import generate, patterns, share

UYGHUR, SCHEMA = registry.languages["ug"], registry.schemas["bilegalnerd"]


@pytest.mark.parametrize(
    ("word", "case", "declined"),
    [
        ("تۇرسۇن", "dat", "تۇرسۇنغا"),
        ("ئەركىن", "dat", "ئەركىنگە"),
        ("مۇرات", "dat", "مۇراتقا"),
        ("مەمەت", "dat", "مەمەتكە"),
        ("لى فامىلىلىك", "dat", "لى فامىلىلىككە"),
        ("ئامىنە", "dat", "ئامىنىگە"),
        ("مۇسا", "gen", "مۇسىنىڭ"),
        ("ما", "gen", "مانىڭ"),
        ("ياقۇپ", "abl", "ياقۇپتىن"),
        ("ئۆي", "loc", "ئۆيدە"),
        ("ۋاڭ **", "acc", "ۋاڭ ** نى"),
    ],
)
def test_a_suffix_agrees_with_its_word(word, case, declined):
    assert decline(word, case) == declined


def test_the_lists_are_spelt_as_the_normaliser_leaves_them():
    assert [word for word in (*GIVEN_NAMES, *ROLE_WORDS) if UYGHUR.normalize(word).text != word] == []


def test_the_starter_corpus_is_the_same_each_time_and_says_what_it_is(starter):
    assert generate() == starter
    assert starter.starter and "Model-written" in starter.terms


def test_every_split_has_all_ten_types(starter):
    for split in (starter.train, starter.valid, starter.test):
        assert {span.label for record in split for span in record.entities} == set(SCHEMA.labels)


def test_training_never_sees_a_held_out_name_or_pattern(starter):
    def names(split):
        people = (span for record in split for span in record.entities if SCHEMA[span.label].person)
        return {UYGHUR.morphology.stems(span.text.split()[0])[0] for span in people}

    for split in ("valid", "test"):
        assert names(starter.train).isdisjoint(names(getattr(starter, split)))
        for part in (patterns.OPENINGS, patterns.THEFTS, patterns.SEQUELS):
            assert share(part, split) and set(share(part, split)).isdisjoint(share(part, "train"))


def swap_names(examples, language, rate):
    return Augmenter(Corpus(language, "Arab", SCHEMA, [], [], [], None), examples, 0, rate)(examples, random.Random(0))


def test_a_swapped_name_keeps_its_case_and_its_neighbours():
    example = Example(["پۇلنى", "لى", "فامىلىلىككە", "بەردى"], ["O", "B-NHVI", "I-NHVI", "O"])
    endings = set()
    for forms, tags in ((e.forms, e.tags) for e in swap_names([example] * 99, UYGHUR, 1)):
        assert (forms[0], forms[-1]) == ("پۇلنى", "بەردى") and "لى" not in forms
        assert tags in (["O", "B-NHVI", "O"], ["O", "B-NHVI", "I-NHVI", "O"])
        endings.add(forms[-2][-2:])
    assert endings == {"غا", "گە", "قا", "كە"}


def test_only_the_given_share_of_people_is_swapped():
    example = Example(["لى", "ئۆيدە"], ["B-NHCS", "B-NS"])
    swapped = swap_names([example] * 1000, UYGHUR, 0.2)
    assert 150 < sum(new != example for new in swapped) < 250
    assert {(new.forms[-1], new.tags[-1]) for new in swapped} == {("ئۆيدە", "B-NS")}


def test_nothing_is_swapped_without_names_in_the_corpus_s_script(starter):
    examples = lowres_ner.examples(starter.train[:5], UYGHUR, "Arab")
    assert swap_names(examples, replace(UYGHUR, given_names=()), 1) == examples
    latin = [Example(["Erkin"], ["B-NHCS"])]
    assert swap_names(latin, UYGHUR, 1) == latin
