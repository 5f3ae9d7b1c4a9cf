import pytest

import lowres_ner
from lowres_ner.errors import DataError, UsageError

presidio = pytest.importorskip("presidio_analyzer")
from lowres_ner_integrations.presidio import LowresNerRecognizer, analyzer_engine  # noqa: E402


def places(results):
    return sorted((result.start, result.end) for result in results)


def test_the_analyser_gives_the_taggers_entities_and_scores(crf, tagged):
    analyzer = analyzer_engine(LowresNerRecognizer(crf))
    for document in tagged:
        found = sorted((r.start, r.end, r.score) for r in analyzer.analyze(document.text, "ug"))
        assert found == [(span.start, span.end, span.score) for span in document.entities]


def test_every_type_that_names_a_person_is_presidios_person(crf, tagged):
    tagger = lowres_ner.load(crf)
    analyzer = analyzer_engine(LowresNerRecognizer(tagger))
    people = [[span for span in document.entities if tagger.schema[span.label].person] for document in tagged]
    assert len({span.label for spans in people for span in spans}) > 1
    assert [places(analyzer.analyze(d.text, "ug", entities=["PERSON"])) for d in tagged] == list(map(places, people))


def test_it_works_beside_presidios_own_recognisers_under_any_language_and_names(crf, tagged):
    first = tagged[0].entities[0]
    ours = LowresNerRecognizer(crf, "en", {first.label: "FIRST"})
    theirs = presidio.PatternRecognizer("CASE", deny_list=["K218"])
    results = analyzer_engine(ours, theirs).analyze(tagged[0].text + " K218", "en", entities=["FIRST", "CASE"])
    assert {result.entity_type for result in results} == {"FIRST", "CASE"}
    with pytest.raises(UsageError, match='unknown entity type "NOBODY"'):
        LowresNerRecognizer(crf, entity_names={"NOBODY": "PERSON"})


def test_a_text_that_the_model_cannot_read_does_not_pass_as_clean(crf):
    with pytest.raises(DataError, match="cannot read"):
        analyzer_engine(LowresNerRecognizer(crf)).analyze("被告人住在喀什市。", "ug")
