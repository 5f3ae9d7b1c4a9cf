import json

import pytest

import lowres_ner
from lowres_ner.corpus.sections import Section
from lowres_ner.errors import UsageError
from lowres_ner.plugin import registry
from lowres_ner.text import Document, Source

FACTS = "ئەركىن دۇكاندىن تېلېفون ئالغان."
JUDGMENT = f"ھۆكۈمنامە\r\nسوتتا ئېنىقلىنىشىچە، {FACTS}\r\nيۇقىرىقى پاكىتلارغا ئىسپات بار."


def cut(pages, lang="und", start=(), end=()):
    documents = [Document(text, source=Source("a.pdf", page=n)) for n, text in enumerate(pages, 1)]
    section = Section.named("facts", start, end, registry.languages[lang])
    return [(part.source.page, part.text) for part in section.of(documents)]


def test_facts_are_what_lies_between_the_languages_markers():
    assert cut([JUDGMENT], "ug") == [(1, FACTS)]


def test_markers_are_found_in_other_spellings():
    assert cut([JUDGMENT.replace("ئېنىقلى", "ئېنىقـ\u200fلى").replace("پاكىت", "پاکىت")], "ug") == [(1, FACTS)]


def test_a_section_and_its_markers_run_over_pages():
    pages = ["Title. The court", "FINDS: one", "two", "three. It is", "ordered that"]
    found = cut(pages, start=["the court finds"], end=["it is ordered"])
    assert found == [(2, "one"), (3, "two"), (4, "three.")]


def test_every_occurrence_is_kept_and_a_missing_end_is_reported(caplog):
    assert cut(["open a shut b open c"], start=["open"], end=["shut"]) == [(1, "a"), (1, "c")]
    assert "no end marker" in caplog.text


def test_a_marker_in_capitals_matches_only_a_heading():
    text = "Ол анықтады.\nА Н Ы Қ Т А Д Ы:\nАйгүл киімін шешті.\nШЕШТІ:\nсоңы"
    assert cut([text], "kk") == [(1, "Айгүл киімін шешті.")]


@pytest.mark.parametrize("gap", [" ", "", "\n", " («"])
def test_an_end_marker_inside_a_sentence_does_not_cut_the_facts_short(gap):
    facts = f"{FACTS} جاۋابكار يۇقىرىقى پاكىتلارنى ئىقرار قىلغان. تېلېفون قايتۇرۇلغان."
    opening = f"ئېنىقلىنىشىچە، {facts}"
    assert cut([f"{opening}{gap}يۇقىرىقى پاكىتلارغا ئىسپات بار."], "ug") == [(1, facts + gap.rstrip())]
    assert cut([opening], "ug") == [(1, facts)]


def test_a_heading_or_a_lead_in_ends_the_section_inside_a_sentence():
    assert cut(["АНЫҚТАДЫ: Айгүл кетті, сот ҮКІМ ЕТТІ соңы"], "kk") == [(1, "Айгүл кетті, сот")]
    text = f"ئېنىقلىنىشىچە، {FACTS} شۇڭا تۆۋەندىكىدەك ھۆكۈم قىلىندى: جەرىمانە"
    assert cut([text], "ug") == [(1, f"{FACTS} شۇڭا")]


def test_a_section_without_markers_is_refused():
    with pytest.raises(UsageError, match="--start"):
        lowres_ner.extract([], "und", section="facts")


def test_a_file_without_the_section_is_named_and_the_others_are_written(cli, tmp_path):
    (tmp_path / "a.txt").write_text(FACTS, "utf-8")
    (tmp_path / "b.txt").write_text(JUDGMENT, "utf-8-sig", newline="")
    result = cli("extract", tmp_path, "--lang", "ug", "--section", "facts")
    record = json.loads(result.stdout)
    assert result.exit_code == 1
    assert 'a.txt: no "facts" section was found' in result.stderr
    assert record["text"] == FACTS == JUDGMENT[record["meta"]["offset"] :][: len(FACTS)]
    assert record["source"] == {"file": str(tmp_path / "b.txt")}


def test_neither_an_input_nor_an_earlier_output_is_lost(cli, tmp_path):
    source, out = tmp_path / "a.txt", tmp_path / "out.txt"
    source.write_text(FACTS, "utf-8")
    call = ("extract", source, "--lang", "ug", "--to", "text", "--out")
    assert cli(*call, source, "--force").exit_code == 2
    assert cli(*call, out).exit_code == 0
    assert cli(*call, out).exit_code == 2
    assert cli(*call, out, "--force", "--section", "facts").exit_code == 1
    assert out.read_text("utf-8") == FACTS + "\n"
