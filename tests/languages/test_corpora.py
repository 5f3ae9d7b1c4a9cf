"""What the splitters make of the public corpora."""

import unicodedata

import pytest
from umsc import UgMultiScriptConverter

import lowres_ner
from lowres_ner.plugin import registry
from lowres_ner.scoring.scores import score
from lowres_ner.text import Span, spans_to_tags, tags_to_spans


def through_tags(document, language):
    words = language.words(document.text)
    trimmed = [Span(*language.entity_edges(document, s), s.label) for s in document.entities]
    tags, _ = spans_to_tags([span for span in trimmed if span.start < span.end], words.starts, words.ends)
    return document.with_entities(tags_to_spans(tags, words.starts, words.ends))


@pytest.mark.parametrize(
    ("code", "file"),
    [
        ("ug", "bilegalnerd/train-ug.txt"),
        ("ug", "wikiann-ug/wikiann-ug.bio"),
        ("kk", "kaznerd/IOB2_valid.txt"),
        ("mn", "mongolian-ner/NER_v1.0.json.gz"),
        ("und", "masakhaner-amh/train.txt"),
        ("my", "myner-my/dev.txt"),
    ],
)
def test_gold_spans_survive_word_tags(shared_data, code, file):
    language = registry.languages.find(code)
    gold = list(lowres_ner.read(shared_data / file, language=language))
    assert score(gold, [through_tags(document, language) for document in gold], language)["f1"] >= 0.995


@pytest.mark.parametrize(("script", "name"), [("Latn", "ULS"), ("Cyrl", "UCS")])
def test_uyghur_comes_back_from_an_independent_converter(shared_data, script, name):
    language, convert = registry.languages["ug"], UgMultiScriptConverter("UAS", name)
    text = (shared_data / "ntrex/newstest2019-ref.uig.txt").read_text(encoding="utf-8")[:30_000]
    forms = {form for form in language.words(text).forms if not form.isascii()}
    same = [language.normalize(convert(form), "Arab", script).text == form for form in forms]
    assert sum(same) / len(same) >= 0.99


@pytest.mark.parametrize("name", ["ug_Arab", "ug_Latn", "ug_Cyrl", "kk_Arab", "kk_Cyrl", "mn_Mong", "bo_Tibt"])
def test_a_script_lists_every_letter_of_real_text(shared_data, name):
    code, script = name.split("_")
    language = registry.languages[code]
    text = (shared_data / f"script-samples/{name}.txt").read_text(encoding="utf-8")
    letters = {letter for letter in language.normalize(text).text if unicodedata.category(letter)[0] in "LM"}
    assert language.detect_script(text) == script
    assert letters <= set(language.script(script).letters)
