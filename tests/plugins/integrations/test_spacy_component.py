import pickle
import shutil
import subprocess
import sys

import pytest

import lowres_ner
from lowres_ner import Document, Span
from lowres_ner.errors import DataError

spacy = pytest.importorskip("spacy")
from lowres_ner_integrations.spacy import add_tagger  # noqa: E402

CHINESE = "被告人住在喀什市解放北路。"


def places(doc):
    return [(span.start_char, span.end_char, span.label_) for span in doc.ents]


def expected(documents):
    return [[(span.start, span.end, span.label) for span in document.entities] for document in documents]


def finding(nlp, **words):
    """Add the component with a tagger that finds these words."""
    component = nlp.add_pipe("lowres_ner")
    component.model = lambda text: Document(text, [Span(at := text.index(w), at + len(w), t) for t, w in words.items()])
    return component


@pytest.fixture
def nlp(crf):
    nlp = spacy.blank("xx")
    nlp.add_pipe("lowres_ner", config={"model": str(crf)})
    return nlp


def test_a_doc_gets_the_taggers_entities_and_scores(nlp, tagged):
    docs = [nlp(document.text) for document in tagged]
    assert list(map(places, docs)) == expected(tagged)
    assert [span._.lowres_ner_score for span in docs[0].ents] == [span.score for span in tagged[0].entities]
    assert {span.label for span in tagged[0].entities} <= set(nlp.pipe_labels["lowres_ner"])


def test_pipe_tags_a_batch_in_one_call(nlp, tagged, monkeypatch):
    tagger, sizes = nlp.get_pipe("lowres_ner").tagger, []
    pipe = tagger.pipe
    monkeypatch.setattr(tagger, "pipe", lambda texts, **options: sizes.append(len(texts)) or pipe(texts, **options))
    docs = nlp.pipe([*(document.text for document in tagged), ""], batch_size=5)
    assert list(map(places, docs)) == [*expected(tagged), []]
    assert sizes == [5, 5, 3]


def test_an_unreadable_text_goes_to_the_error_handler_alone(nlp, tagged):
    texts = [tagged[0].text, CHINESE, tagged[1].text]
    with pytest.raises(DataError, match="cannot read"):
        list(nlp.pipe(texts))
    failed = []
    nlp.set_error_handler(lambda name, component, docs, error: failed.extend(doc.text for doc in docs))
    assert list(map(places, nlp.pipe(texts))) == expected(tagged[:2])
    assert failed == [CHINESE]


def test_tokens_are_split_where_entities_need_it_and_other_annotations_stay():
    nlp = spacy.blank("xx")
    nlp.add_pipe("sentencizer")
    patterns = [{"label": "DAY", "pattern": "Monday", "id": "mon"}]
    nlp.add_pipe("entity_ruler").add_patterns([*patterns, {"label": "OLD", "pattern": "Dolma"}])
    nlp.add_pipe("span_ruler").add_patterns(patterns)
    finding(nlp, LOC="喀什市", ROAD="解放北路", PER="Dolma")
    doc = nlp(text := "住在喀什市解放北路了. Dolma left on Monday.")
    assert doc.text == text
    found = [(span.text, span.label_) for span in doc.ents]
    assert found == [("喀什市", "LOC"), ("解放北路", "ROAD"), ("Dolma", "PER"), ("Monday", "DAY")]
    assert [(span.text, span.id_) for span in (*doc.spans["ruler"], doc.ents[-1])] == [("Monday", "mon")] * 2
    assert [sentence.text for sentence in doc.sents] == ["住在喀什市解放北路了.", "Dolma left on Monday."]


def test_a_parse_survives_the_splitting_of_its_tokens():
    nlp = spacy.blank("xx")
    component = finding(nlp, PER="Dolma", LOC="Lhasa")
    words, heads, deps = ["Dolmas", "toLhasa", "Yes"], [1, 1, 2], ["nsubj", "ROOT", "ROOT"]
    doc = component(spacy.tokens.Doc(nlp.vocab, words, heads=heads, deps=deps))
    assert [(token.text, token.head.text, token.dep_) for token in doc] == [
        ("Dolma", "to", "nsubj"),
        ("s", "Dolma", "dep"),
        ("to", "to", "ROOT"),
        ("Lhasa", "to", "dep"),
        ("Yes", "Yes", "ROOT"),
    ]
    assert [sentence.text for sentence in doc.sents] == ["Dolmas toLhasa", "Yes"]


def test_a_pipeline_pickles(nlp, tagged):
    nlp(tagged[0].text)
    copy = pickle.loads(pickle.dumps(nlp))
    assert list(map(places, copy.pipe(document.text for document in tagged))) == expected(tagged)


def test_a_saved_pipeline_holds_its_model_and_may_be_saved_over_itself(crf, tagged, tmp_path):
    add_tagger(nlp := spacy.blank("xx"), lowres_ner.load(shutil.copytree(crf, tmp_path / "run")))
    nlp.to_disk(tmp_path / "pipeline")
    shutil.rmtree(tmp_path / "run")
    spacy.load(tmp_path / "pipeline").to_disk(tmp_path / "pipeline")
    assert [places(spacy.load(tmp_path / "pipeline")(tagged[0].text))] == expected(tagged[:1])


def test_spacy_finds_the_factory_by_its_entry_point(nlp, tagged, tmp_path):
    nlp.to_disk(tmp_path / "pipeline")
    code = "import spacy, sys; print(len(spacy.load('pipeline')(sys.stdin.buffer.read().decode()).ents))"
    found = subprocess.check_output([sys.executable, "-c", code], input=tagged[0].text.encode(), cwd=tmp_path)
    assert int(found) == len(tagged[0].entities)
