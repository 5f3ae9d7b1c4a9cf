import json
import pickle
import shutil
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lowres_ner
from lowres_ner.errors import DataError, UsageError
from lowres_ner.tagging import chunks

# Each letter's presentation forms. Those of heh stand for another letter in Uyghur, and have their own tests.
FORMS = {}
for form in map(chr, [*range(0xFB50, 0xFBEA), *range(0xFE8D, 0xFEE9)]):
    FORMS.setdefault(unicodedata.normalize("NFKC", form), []).append(form)
MARKS = "\N{RIGHT-TO-LEFT MARK}\N{LEFT-TO-RIGHT MARK}\N{RIGHT-TO-LEFT EMBEDDING}\N{POP DIRECTIONAL FORMATTING}"


@pytest.fixture(scope="module")
def tagger(trained):
    return lowres_ner.load(trained)


@pytest.fixture(scope="module")
def texts(small_corpus):
    return [document.text for document in lowres_ner.read(small_corpus)]


def summary(tagger, document):
    return [(span.label, tagger.language.normalize(span.text, source="Arab").text) for span in document.entities]


@given(st.integers(0, 99), st.randoms())
def test_presentation_forms_marks_and_tatweel_give_the_clean_texts_entities(tagger, texts, number, rng):
    clean, typed = texts[number], ""
    for letter, following in zip(clean, clean[1:] + " ", strict=True):
        typed += rng.choice([letter, *FORMS.get(letter, ())])
        if rng.random() < 0.1:
            typed += "\N{ARABIC TATWEEL}" if letter in FORMS and following in FORMS else rng.choice(MARKS)
    assert summary(tagger, tagger(typed)) == summary(tagger, tagger(clean))


@given(st.text() | st.text("ئەركىن 2018-يىلى.،\n\N{ARABIC TATWEEL}\ufefb" + MARKS))
def test_any_string_gives_ordered_slices_of_itself(tagger, text):
    (document,) = tagger.pipe([text], any_script=True)
    edges = [at for span in document.entities for at in (span.start, span.end)]
    assert document.text == text
    assert edges == sorted(edges)
    assert all(span.text == text[span.start : span.end] == span.text.strip() for span in document.entities)


def test_entities_are_found_to_the_end_of_a_long_line(tagger, texts):
    text = " ".join(texts * 3)
    found = tagger(text).entities
    assert len(found) > 0.8 * 3 * sum(len(document.entities) for document in tagger.pipe(texts))
    assert found[-1].end > len(text) - len(texts[-1])


def test_scores_do_not_depend_on_other_texts_or_threads(tagger, texts, monkeypatch):
    def scored(documents):
        return [[(span, span.score) for span in document.entities] for document in documents]

    alone = scored(map(tagger, texts))
    monkeypatch.setattr(chunks, "CHUNK_WORDS", 100)
    assert scored(tagger.pipe(texts)) == alone
    with ThreadPoolExecutor(4) as pool:
        assert scored(pool.map(tagger, texts)) == alone


@pytest.mark.parametrize("chunk", [10, 10_000])
def test_documents_before_a_bad_one_are_still_given(tagger, texts, chunk, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_WORDS", chunk)
    done = []
    with pytest.raises(DataError, match="lone surrogate"):
        for document in tagger.pipe([*texts[:5], "\ud800"]):
            done.append(document.text)
    assert done == texts[:5]


def test_an_error_can_take_a_bad_rows_place(tagger, texts):
    first, wrong_script, missing, last = tagger.pipe([texts[0], "北京市", None, texts[1]], on_error="yield")
    assert [first, last] == list(tagger.pipe(texts[:2]))
    assert isinstance(wrong_script, DataError) and isinstance(missing, DataError)


def test_a_list_of_tokens_gets_a_tag_a_token(tagger, texts):
    tokens = texts[0].split()
    document = tagger(tokens)
    assert document.entities == tagger(" ".join(tokens)).entities
    assert len(document.tags) == len(tokens)
    assert {tag[2:] for tag in document.tags} - {""} == {span.label for span in document.entities} != set()


def test_a_pickled_tagger_keeps_its_threshold_and_notices_another_model(trained, texts, tmp_path):
    tagger = lowres_ner.load(shutil.copytree(trained.folder / "model", tmp_path / "model"))
    tagger.threshold = 0.77
    copy = pickle.loads(pickled := pickle.dumps(tagger))
    assert copy.threshold == 0.77 and list(copy.pipe(texts)) == list(tagger.pipe(texts))
    edit_manifest(tmp_path / "model", version="another")
    with pytest.raises(DataError, match="has changed"):
        pickle.loads(pickled)


def test_a_notebook_shows_a_documents_entities_and_its_text_as_text():
    page = lowres_ner.Document("<b>Dolma</b>", [lowres_ner.Span(3, 8, "<PER>")])._repr_html_()
    assert "&lt;b&gt;<mark" in page and ">Dolma <" in page and "&lt;PER&gt;" in page


def test_pipe_refuses_one_string(tagger):
    with pytest.raises(UsageError, match="many texts"):
        list(tagger.pipe("ئەركىن"))


def test_int8_weights_cannot_overflow_on_a_cpu_without_vnni(trained):
    graph = onnx.load(trained.folder / "model" / "model.onnx").graph
    constants = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    peaks = [np.abs(constants[node.input[1]]).max() for node in graph.node if "MatMul" in node.op_type]
    assert len(peaks) == 12
    assert 2 * 255 * int(max(peaks)) < 2**15


def edit_manifest(folder, **changes):
    path = folder / "lowres_ner.json"
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | changes))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (
            lambda folder: (folder / "tokenizer.json").unlink(),
            "tokenizer.json: this file of the model is missing",
        ),
        (lambda folder: (folder / "model.onnx").write_bytes(b"cut"), "has 3 bytes"),
        (lambda folder: (folder / "tokenizer.json").write_text("{"), "damaged"),
        (lambda folder: (folder / "lowres_ner.json").write_text("{"), "not whole JSON"),
        (lambda folder: (folder / "lowres_ner.json").unlink(), "has no lowres_ner.json"),
        (lambda folder: edit_manifest(folder, format_version=99), "Upgrade lowres-ner"),
        (lambda folder: edit_manifest(folder, language_spec=None, normalization_version=9), "version 9"),
    ],
)
def test_a_damaged_or_mismatched_model_is_refused(damage, message, trained, tmp_path):
    damage(shutil.copytree(trained.folder / "model", tmp_path / "model"))
    with pytest.raises(DataError, match=message):
        lowres_ner.load(tmp_path)
