"""What a project learns from its answers."""

from dataclasses import replace

import pytest

import lowres_ner
from lowres_ner import Document, Span
from lowres_ner.corpus.same_text import text_hash
from lowres_ner.labelling.learning.curve import learning_curve
from lowres_ner.labelling.learning.trainers import choose_trainer
from lowres_ner.labelling.project.database import Sentence
from lowres_ner.plugin import registry

ENGLISH = registry.languages.find("en")


@pytest.fixture
def given(fake):
    def build(words, **fields):
        return fake(words, "und", registry.schemas["ug-general"], **fields)

    return build


def test_it_learns_to_pre_label_and_never_from_or_for_a_test_sentence(project, label, learning, invented):
    catch_up, asked, gold = learning(), [], {own.text: own.entities for own in invented(200)}
    assert catch_up().tagger is None
    train, learned = catch_up().trainer.train, set()

    def watched(records, schema):
        learned.update(own.text for own in records)
        return train(records, schema)

    catch_up().trainer.train = watched
    for _ in range(4):
        asked += label(project, 15)
        catch_up()
    tested = [own for own in asked if own.reason == "test"]
    assert tested == asked[4::5] and not any(own.spans for own in tested)
    assert learned == {own.text for own in asked if own not in tested}
    assert {own.reason for own in asked[15:]} == {"suggested", "test"}
    assert sum(own.spans == gold[own.text] for own in label(project, 10)) >= 6
    points = project.progress()["curve"]["points"]
    assert [own["labels"] for own in points] == [12, 24, 36, 48] and {own["sentences"] for own in points} == {12}
    assert points[-1]["interval"][0] <= points[-1]["f1"] > 0.8


def test_a_given_model_chooses_as_suggest_does_until_it_is_overtaken(project, label, learning, given, path):
    model = given({"Zuvqa": ("B-PER", 0.6), "road": ("B-ORG", 0.7)})
    catch_up = learning(model)
    catch_up()
    pool = [Document(own.text) for own in lowres_ner.read_inputs(path) if own.meta["part"] != "test"]
    best = lowres_ner.suggest(model, pool, 1)[0]
    assert project.next().text == best.text and project.next().spans == best.entities != []
    leaders = []
    for _ in range(3):
        label(project, 20)
        leaders.append(catch_up().database.setting("learner")["pre_labels"])
    assert leaders == ["given", "given", "own"]


def test_a_given_model_is_not_scored_on_its_own_corpus(opened, learning, given, invented):
    test = [replace(own, meta={"part": "test"}) for own in invented(40)]
    project = opened(test)
    model = given({}, text_hashes={text_hash(ENGLISH, "Latn", own.text) for own in test[:15]})
    learning(model)()
    assert project.progress()["curve"]["given"]["sentences"] == 25


def test_the_doubtful_records_of_a_corpus_come_first_but_no_test_record(opened, learning, invented, path):
    records = [replace(own, meta={"part": "train" if n < 80 else "test"}) for n, own in enumerate(invented(90))]
    for number in (33, 85):
        first, *rest = records[number].entities
        records[number] = records[number].with_entities([Span(0, 2, first.label), first, *rest])
    opened(records)
    project = opened([Document("A new sentence.")])
    learning()()
    doubted = project.next()
    assert (doubted.text, doubted.spans) == (records[33].text, records[33].entities)
    assert doubted.audit["problem"] == "spurious" and len(project.progress()["curve"]["points"]) == 2
    project.accept(doubted.number, doubted.revision, doubted.spans[1:])
    while (question := project.next()).reason == "doubtful":
        assert question.number <= 80
        project.skip(question.number, question.revision)
    stored = list(lowres_ner.read(path))
    assert len(stored) == 90 and stored[33].entities == doubted.spans[1:]


def test_the_records_of_an_earlier_audit_come_in_its_order(opened, given, invented):
    records = [replace(own, meta={"part": "train"}) for own in invented(6)]
    audited = lowres_ner.audit(given({}), records, 6)
    project = opened(audited[::-1])
    for record in audited:
        question = project.next()
        assert (question.text, question.audit["problem"]) == (record.text, "spurious")
        project.skip(question.number, question.revision)


@pytest.mark.parametrize(
    ("size", "right", "verdict"),
    [(10, (2, 10), "unknown"), (100, (50, 90), "pays"), (100, (89, 90), "unclear"), (100, (90, 90), "levelled")],
)
def test_the_verdict_goes_by_the_gain_since_half_the_labels(invented, size, right, verdict):
    test = [Sentence(number, "test", "labelled", 1, 1, own) for number, own in enumerate(invented(size))]

    def found(count):
        return {own.number: own.record.entities if own.number < count else [Span(0, 2, "PER")] for own in test}

    rounds = {50: found(right[0]), 90: found(right[1]), 100: found(right[1])}
    assert learning_curve(test, rounds, {}, ENGLISH)["verdict"] == verdict


@pytest.fixture
def encoder_at(monkeypatch):
    def move(location):
        moved = replace(registry.encoders["xlmr"], hub_id=str(location))
        monkeypatch.setitem(registry.encoders.claims(), "xlmr", [("stand-in", moved)])

    return move


@pytest.mark.parametrize(
    ("code", "script", "note"),
    [("bo", "Tibt", "does not know"), ("mn", "Mong", "does not know"), ("ug", "Arab", "nothing is downloaded")],
)
def test_the_crf_learns_where_the_encoder_cannot(encoder_at, code, script, note):
    encoder_at("nobody/absent")
    trainer = choose_trainer(registry.languages[code], script, [], encoder=True, download=False)
    assert trainer.name == "CRF" and note in trainer.note


def test_the_general_head_starts_with_no_labels_and_takes_new_types(
    project, learning, label, encoder_at, tiny_encoders, monkeypatch
):
    from lowres_ner.testing.general import tiny_general_head

    encoder_at(tiny_encoders["unigram"])
    heads = [tiny_general_head(tiny_encoders["unigram"])]
    monkeypatch.setattr("lowres_ner.transformer.frozen.general.general_heads", lambda: heads)
    monkeypatch.setattr("lowres_ner.transformer.frozen.checks.check_language", lambda *_: None)
    catch_up = learning(encoder=True)
    assert catch_up().trainer.name == "general tagger" and project.next().reason == "suggested"
    label(project, 10)
    project.add_type("DAY")
    assert "B-DAY" in catch_up().tagger.tags
    assert [own["labels"] for own in project.progress()["curve"]["points"]] == [0, 8]
